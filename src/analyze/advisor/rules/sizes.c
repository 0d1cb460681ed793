#include "analyze/advisor/rules/sizes.h"

#include "base/text.h"
#include "core/model/objects.h"

static RlFigure shown_size(const RlRuleContext *context, RlTarget target) {
    return rl_structure_memory(context->capture, rl_analysis_scene(context->analysis), target);
}

RlSizes rl_sizes_of(const RlRuleContext *context) {
    const RlCapture *capture = context->capture;
    RlSizes sizes = {context, RL_MEASURED};
    for (uint32_t i = 0; i < capture->blas_count + capture->tlas_count; i++) {
        RlTarget target = rl_capture_target(capture, i);
        if (!rl_capture_is_counted(capture, target))
            continue;
        RlFigure size = shown_size(context, target);
        if (target.is_blas && context->uses[i].traceable && size.source != RL_MEASURED)
            return (RlSizes){context, RL_MODELLED, context->baseline->cost.memory};
        sizes.total += size.value;
    }
    return sizes;
}

uint64_t rl_sizes_blas(const RlSizes *sizes, uint32_t blas) {
    return sizes->source == RL_MEASURED
               ? shown_size(sizes->context, (RlTarget){true, blas}).value
               : rl_tracer_scene(sizes->context->baseline->tracer)->blas_trees[blas]->modelled_size;
}

void rl_sizes_add_removal(const RlSizes *sizes, RlFinding *finding, uint32_t blas,
                          const char *evidence) {
    uint64_t size = rl_sizes_blas(sizes, blas);
    finding->bytes_saved = (RlFigure){finding->bytes_saved.value + size, sizes->source};
    finding->memory_saving = (double)finding->bytes_saved.value / (double)sizes->total;
    rl_finding_add(finding, sizes->context->capture, rl_location_blas(blas), (double)size,
                   "%s It takes %s, %s.", evidence, rl_text_bytes(size).text,
                   rl_provenance_name(sizes->source));
}
