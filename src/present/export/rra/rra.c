#include "present/export/rra/rra.h"

#include "core/model/objects.h"
#include "present/export/notes.h"
#include "present/export/rra/parts.h"

#include <stdlib.h>

void rl_rra_write_chunk(const RlRraExport *rra, const char *id, uint32_t version,
                        const uint32_t *header, size_t header_words, RlBuffer *data) {
    uint8_t bytes[8 * sizeof(uint32_t)];
    g_assert(header_words * sizeof(uint32_t) <= sizeof bytes);
    rl_store_words(bytes, header, header_words);
    if (data->failed)
        rl_rdf_writer_fail(rra->writer, "not enough memory for chunk %s", id);
    RlRdfChunk chunk = {id, version, data->count ? RL_RDF_ZSTD : RL_RDF_STORED, bytes,
                        header_words * sizeof(uint32_t)};
    rl_rdf_writer_add(rra->writer, &chunk, data->items, data->count);
    rl_buffer_clear(data);
}

void rl_rra_write_json_chunk(const RlRraExport *rra, const char *id, uint32_t version,
                             void (*describe)(RlJson *json, const RlCapture *capture)) {
    RlBuffer data = {0};
    char *text = NULL;
    size_t size = 0;
    RlJson json = {.stream = open_memstream(&text, &size)};
    if (json.stream)
        describe(&json, rra->capture);
    data.failed = !json.stream || fclose(json.stream) != 0;
    rl_buffer_append(&data, text, size);
    free(text);
    rl_rra_write_chunk(rra, id, version, NULL, 0, &data);
}

/* The analysis's own trees if they all fit, since a TLAS's boxes depend on its BLASes' trees. */
static RlTracer *choose_trees(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlScene *scene = rl_analysis_scene(analysis);
    RlCapture *capture = scene->capture;
    bool all_fit = !scene->hardware || scene->hardware == rl_hardware_find("rdna2");
    for (uint32_t i = 0; all_fit && i < capture->blas_count + capture->tlas_count; i++)
        all_fit = rl_rra_tree_fits(scene, rl_capture_target(capture, i));
    if (all_fit)
        return rl_tracer_ref(rl_analysis_tracer(analysis));
    g_autoptr(RlScene) narrow = rl_scene_build(capture, rl_hardware_find("rdna2"), job, error);
    return narrow ? rl_tracer_new(narrow, RL_KERNEL_AUTO, job, error) : NULL;
}

static void note_structures(const RlRraExport *rra, GPtrArray *notes) {
    const RlCapture *capture = rra->capture;
    uint64_t replaced = 0, modelled = 0, timed = 0, uncounted = 0, moved = 0, looks = 0, names = 0;
    for (uint32_t i = 0; i < capture->blas_count + capture->tlas_count; i++) {
        RlTarget target = rl_capture_target(capture, i);
        const RlStructure *structure = rl_capture_structure(capture, target);
        const RlTree *own = structure->driver_tree;
        replaced += own && !own->modelled && own != rl_scene_tree(rra->scene, target);
        modelled += rl_tree_source(rra->scene, target) == RL_MODELLED;
        timed += structure->build.gpu_time_ns > 0;
        uncounted += !rl_capture_is_counted(capture, target);
        const RlRraPlace *place = &rra->places[i];
        moved += structure->build.address !=
                 (target.is_blas ? place->base_address : place->header_address);
        const RlBlas *blas = target.is_blas ? capture->blases[target.index] : NULL;
        for (uint32_t g = 0; blas && g < blas->geometry_count; g++)
            looks += blas->geometries[g].name || blas->geometries[g].color;
        const RlTlas *tlas = target.is_blas ? NULL : capture->tlases[target.index];
        for (uint32_t slot = 0; tlas && slot < tlas->instance_count; slot++)
            names += rl_tlas_instance_name(tlas, slot) != NULL;
    }
    rl_notes_add_count(notes, "The driver's trees are replaced by the 4-wide ones of rdna2",
                       replaced, "structure", "structures");
    rl_notes_add_count(notes,
                       "RRA will show modelled trees as a driver's, though Raylens reopens them as "
                       "modelled",
                       modelled, "structure", "structures");
    rl_notes_add_count(notes,
                       "RRA will also count builds that Raylens does not, such as earlier versions "
                       "and destroyed objects",
                       uncounted, "build", "builds");
    rl_notes_add_count(
        notes, "RRA will show made-up addresses, though Raylens reopens the original ones or none",
        moved, "structure", "structures");
    rl_notes_add_count(notes, "A .rra has no place for the GPU time of a build", timed, "structure",
                       "structures");
    rl_notes_add_count(notes, "A .rra has no place for the names and colours of geometries", looks,
                       "geometry", "geometries");
    rl_notes_add_count(notes, "A .rra has no place for the names of instances", names, "instance",
                       "instances");
}

static void note_dispatches(const RlRraExport *rra, GPtrArray *notes) {
    uint64_t modelled = 0, timed = 0, incomplete = 0, recounted = 0;
    for (uint32_t i = 0; i < rra->capture->dispatch_count; i++) {
        const RlDispatch *dispatch = &rra->capture->dispatches[i];
        const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(dispatch);
        modelled += rra->dispatches[i].replayed || dispatch->counters_are_modelled;
        recounted +=
            ray_totals->invocations.known >> RL_SHADER_CLOSEST_HIT & 1 &&
            ray_totals->invocations.calls[RL_SHADER_CLOSEST_HIT] != rra->dispatches[i].hits;
        timed += dispatch->gpu_time_ns > 0;
        incomplete +=
            !ray_totals->rays_known || ray_totals->incomplete || rra->dispatches[i].damage;
    }
    rl_notes_add_count(notes,
                       "RRA will show modelled loop counts as a GPU's, though Raylens reopens them "
                       "as modelled",
                       modelled, "dispatch", "dispatches");
    rl_notes_add_count(notes, "RRA will not show that ray history is absent or incomplete",
                       incomplete, "dispatch", "dispatches");
    rl_notes_add_count(notes,
                       "RRA will count a closest-hit call for every hit, also where none ran",
                       recounted, "dispatch", "dispatches");
    rl_notes_add_count(notes, "A .rra has no place for the GPU time of a dispatch", timed,
                       "dispatch", "dispatches");
    rl_notes_add_count(notes,
                       "A .rra holds how many candidates a shader turned down, but not which",
                       rra->rays_with_verdicts, "ray", "rays");
    rl_notes_add_count(notes, "RRA will show the replayed hit where none was recorded",
                       rra->rays_without_hit, "ray", "rays");
    rl_notes_add_count(notes, "Shader calls past 65,535 of a kind in one ray are left out",
                       rra->rays_with_cut_calls, "ray", "rays");
}

static bool write_parts(RlRraExport *rra, GError **error) {
    rl_rra_write_system(rra);
    rl_rra_write_names(rra);
    if (!rl_rra_write_structures(rra, error) || !rl_rra_write_dispatches(rra, error))
        return false;
    rl_rra_write_extras(rra);
    return rl_job_check(rra->job, error);
}

static bool write_file(RlRraExport *rra, const char *path, GError **error) {
    RlError failure;
    rra->writer = rl_rdf_writer_open(path, &failure);
    if (rra->writer && !write_parts(rra, error)) {
        rl_rdf_writer_discard(rra->writer);
        return false;
    }
    return (rra->writer && rl_rdf_writer_finish(rra->writer, &failure)) ||
           rl_fail(error, RL_ERROR_IO, "%s", failure.message);
}

bool rl_export_rra(RlAnalysis *analysis, const char *path, GPtrArray *notes, RlJob *job,
                   GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    uint32_t structures = capture->blas_count + capture->tlas_count;
    if (structures == 0)
        return rl_fail(error, RL_ERROR_USAGE,
                       "a .rra needs an acceleration structure, and the capture has none");
    g_autoptr(RlTracer) tracer = choose_trees(analysis, job, error);
    g_autofree RlRraPlace *places =
        tracer ? rl_try_new(RlRraPlace, structures, "structures", error) : NULL;
    if (!places)
        return false;
    g_autofree RlRraWritten *dispatches = g_new0(RlRraWritten, capture->dispatch_count);
    RlRraExport rra = {.capture = capture,
                       .scene = rl_tracer_scene(tracer),
                       .tracer = tracer,
                       .always_replay = rl_analysis_scene(analysis)->hardware != NULL,
                       .job = job,
                       .places = places,
                       .dispatches = dispatches};
    /* A driver's sizes outlive its trees, unless a hardware model was asked for. */
    const RlScene *sized = rra.always_replay ? rra.scene : rl_analysis_scene(analysis);
    for (uint32_t i = 0; i < structures; i++)
        places[i].memory = rl_structure_memory(capture, sized, rl_capture_target(capture, i));

    bool written = rl_rra_place_structures(&rra, error) && write_file(&rra, path, error);
    if (written) {
        note_structures(&rra, notes);
        note_dispatches(&rra, notes);
    }
    for (uint32_t i = 0; i < structures; i++)
        g_free(places[i].pointers);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        g_free(dispatches[i].damage);
    return written;
}
