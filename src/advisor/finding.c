#include "advisor/finding.h"

#include "base/text.h"

const char *rl_severity_name(RlSeverity severity) {
    return severity == RL_SEVERITY_ERROR     ? "error"
           : severity == RL_SEVERITY_WARNING ? "warning"
                                             : "note";
}

double rl_saving(uint64_t before, uint64_t after) {
    return before ? ((double)before - (double)after) / (double)before : NAN;
}

static void culprit_clear(void *data) {
    RlCulprit *culprit = data;
    g_free(culprit->title);
    g_free(culprit->evidence);
}

RlFinding *rl_finding_new(const char *rule, const char *title) {
    RlFinding *finding = g_new(RlFinding, 1);
    *finding = (RlFinding){.rule = rule,
                           .title = title,
                           .severity = RL_SEVERITY_NOTE,
                           .objects = g_array_new(FALSE, FALSE, sizeof(RlCulprit)),
                           .edits = rl_edit_array_new(),
                           .saving = NAN,
                           .any_hit_saving = NAN,
                           .memory_saving = NAN};
    g_array_set_clear_func(finding->objects, culprit_clear);
    return finding;
}

void rl_finding_free(RlFinding *finding) {
    if (!finding)
        return;
    g_free(finding->message);
    g_free(finding->fix);
    g_array_unref(finding->objects);
    g_ptr_array_unref(finding->edits);
    g_free(finding);
}

static char *with_name(const char *kind, uint32_t index, const char *name) {
    return name && *name ? g_strdup_printf("%s %u (%s)", kind, index, name)
                         : g_strdup_printf("%s %u", kind, index);
}

static void identify(const RlCapture *capture, RlCulprit *culprit) {
    const RlLocation *location = &culprit->location;
    culprit->blas = location->blas;
    if (location->dispatch != RL_NONE) {
        g_autofree char *marker = rl_dispatch_marker(&capture->dispatches[location->dispatch]);
        culprit->title = with_name("Dispatch", location->dispatch, marker);
    } else if (location->instance != RL_NONE) {
        const RlTlas *tlas = capture->tlases[location->tlas];
        const RlBlas *blas =
            rl_capture_instance_blas(capture, &tlas->instances[location->instance]);
        const char *name = rl_tlas_instance_name(tlas, location->instance);
        g_autofree char *kind = g_strdup_printf("TLAS %u, instance", location->tlas);
        culprit->title =
            with_name(kind, location->instance, name || !blas ? name : blas->base.name);
        culprit->blas = tlas->instances[location->instance].blas;
    } else if (location->blas != RL_NONE) {
        culprit->title =
            with_name("BLAS", location->blas, capture->blases[location->blas]->base.name);
    } else {
        culprit->title =
            with_name("TLAS", location->tlas, capture->tlases[location->tlas]->base.name);
    }
}

void rl_finding_add(RlFinding *finding, const RlCapture *capture, RlLocation location,
                    double weight, const char *format, ...) {
    finding->object_count++;
    GArray *objects = finding->objects;
    guint position = objects->len;
    while (position > 0 && g_array_index(objects, RlCulprit, position - 1).weight < weight)
        position--;
    if (position == RL_MAX_LISTED_OBJECTS)
        return;
    RlCulprit culprit = {.location = location, .weight = weight};
    identify(capture, &culprit);
    va_list arguments;
    va_start(arguments, format);
    culprit.evidence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_insert_val(objects, position, culprit);
    g_array_set_size(objects, MIN(objects->len, RL_MAX_LISTED_OBJECTS));
}

void rl_finding_conclude(RlFinding *finding, const char *problem) {
    if (finding->affected == 0)
        finding->affected = finding->object_count;
    const char *first = g_array_index(finding->objects, RlCulprit, 0).title;
    finding->message = finding->object_count == 1
                           ? g_strdup_printf("%s: %s.", problem, first)
                           : g_strdup_printf("%s: %s and %s more.", problem, first,
                                             rl_text_count(finding->object_count - 1).text);
}

const RlCulprit *rl_finding_find_blas(const RlFinding *finding, uint32_t blas) {
    for (guint i = 0; i < finding->objects->len; i++)
        if (g_array_index(finding->objects, RlCulprit, i).blas == blas)
            return &g_array_index(finding->objects, RlCulprit, i);
    return NULL;
}

static const double shown = 0.0005; /* Less would read as 0.0%. */

static void add_share(GPtrArray *phrases, double share, const char *what) {
    if (share >= shown)
        g_ptr_array_add(phrases,
                        g_strdup_printf("%s of the %s", rl_text_percent(share).text, what));
}

char *rl_finding_saving_text(const RlFinding *finding) {
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    add_share(phrases, finding->saving, "loops");
    add_share(phrases, finding->any_hit_saving, "any-hit calls");
    RlProvenance source = phrases->len ? RL_MODELLED : finding->bytes_saved.source;
    if (finding->bytes_saved.value && (finding->memory_saving >= shown || phrases->len == 0))
        g_ptr_array_add(phrases, g_strdup_printf("%s (%s of the memory)",
                                                 rl_text_bytes(finding->bytes_saved.value).text,
                                                 rl_text_percent(finding->memory_saving).text));
    if (phrases->len == 0)
        return NULL;
    GString *text = g_string_new("Saves ");
    for (guint i = 0; i < phrases->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0                 ? ""
                               : i + 1 < phrases->len ? ", "
                                                      : " and ",
                               (const char *)phrases->pdata[i]);
    if (finding->memory_saving <= -RL_WORTHWHILE_SAVING)
        g_string_append_printf(text, " for %s more memory",
                               rl_text_percent(-finding->memory_saving).text);
    g_string_append_printf(text, ", %s", rl_provenance_name(source));
    return g_string_free(text, FALSE);
}
