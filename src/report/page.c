/* index.html: a section for each dispatch that failed, then every result. */
#include "advisor/advice.h"
#include "compare/describe.h"
#include "render/thumbnail.h"
#include "report/documents.h"
#include "report/markup.h"
#include "report/pictures.h"

#include <string.h>

/* Later sections have no pictures, which keeps the page to a few megabytes. */
enum { PICTURED_SECTIONS = 8, PICTURE_SIDE = 720, THUMBNAIL_SIDE = 192 };

static const char *const outcome_titles[RL_OUTCOME_COUNT] = {"Passed", "Failed", "Not judged"};

typedef struct {
    const RlCheck *check;
    RlAnalysis *sides[RL_SIDES];
    FILE *stream;
    RlJob *job;
    unsigned sections;
} Page;

static bool write_maps(const Page *page, uint32_t dispatch, RlMetric metric, GError **error) {
    const RlComparison *comparison = page->check->comparison;
    RlPictureRequest request = {{page->sides[RL_BEFORE], page->sides[RL_AFTER]},
                                {RL_NONE, dispatch},
                                comparison ? comparison->counters : RL_COUNTERS_BEST,
                                metric,
                                PICTURE_SIDE};
    if (comparison)
        request.dispatches[RL_BEFORE] =
            rl_comparison_dispatch(comparison, dispatch)->indices[RL_BEFORE];
    g_autoptr(RlPictures) pictures = rl_pictures_new(&request, page->job, error);
    if (!pictures)
        return false;
    fputs("<div class=\"row\">\n", page->stream);
    for (unsigned i = 0; i < RL_PICTURE_COUNT; i++) {
        const RlPicture *picture = &pictures->pictures[i];
        if (!comparison && i != RL_AFTER)
            continue;
        rl_markup_write(page->stream, "<figure class=\"map\"><figcaption>%s</figcaption>",
                        comparison ? rl_picture_title(i) : "Heat map");
        if (picture->image) {
            g_autofree char *description = rl_legend_describe(&picture->legend);
            if (!rl_html_image(page->stream, picture->image, description, error))
                return false;
            rl_html_legend(page->stream, &picture->legend);
        } else {
            rl_markup_write(page->stream, "<p class=\"dim\">%s</p>", picture->absence);
        }
        fputs("</figure>\n", page->stream);
    }
    fputs("</div>\n", page->stream);
    return true;
}

static bool write_thumbnails(const Page *page, const RlSuspect *suspect, GError **error) {
    for (RlSide side = 0; side < RL_SIDES; side++) {
        if (suspect->blases[side] == RL_NONE)
            continue;
        g_autoptr(RlImage) image = rl_thumbnail_render(page->sides[side], suspect->blases[side],
                                                       THUMBNAIL_SIDE, page->job, error);
        fputs("<figure>", page->stream);
        if (!image || !rl_html_image(page->stream, image, suspect->title, error))
            return false;
        rl_markup_write(page->stream, "<small>%s</small></figure>\n",
                        page->check->comparison ? rl_picture_title(side) : "");
    }
    return true;
}

static bool write_advice(const Page *page, uint32_t blas, GError **error) {
    const RlAdvice *advice = rl_advice_get(page->check->analysis, page->job, error);
    if (!advice)
        return false;
    bool any = false;
    for (guint i = 0; i < advice->findings->len; i++) {
        const RlFinding *finding = advice->findings->pdata[i];
        const RlCulprit *culprit = rl_finding_find_blas(finding, blas);
        if (!culprit)
            continue;
        any = true;
        rl_markup_write(page->stream,
                        "<div class=\"advice\"><p><strong>%s</strong> <small>%s, %s</small></p>"
                        "<p>%s: %s</p><p>Fix: %s</p>",
                        finding->title, rl_severity_name(finding->severity), finding->rule,
                        culprit->title, culprit->evidence, finding->fix);
        g_autofree char *saving = rl_finding_saving_text(finding);
        if (saving)
            rl_markup_write(page->stream, "<p>%s%s.</p>", saving,
                            finding->object_count > 1 ? ", over all the objects that it fits" : "");
        fputs("</div>\n", page->stream);
    }
    rl_markup_write(page->stream, "<p class=\"dim\">%s</p>",
                    any ? advice->basis : "The advisor has no fix for it.");
    return true;
}

static bool write_suspect(const Page *page, const RlSuspect *suspect, bool with_advice,
                          GError **error) {
    fputs("<div class=\"object\">", page->stream);
    if (page->sections <= PICTURED_SECTIONS && !write_thumbnails(page, suspect, error))
        return false;
    rl_markup_write(page->stream, "<div><p><strong>%s</strong></p><p>%s</p>\n", suspect->title,
                    suspect->evidence);
    if (with_advice && suspect->blases[RL_AFTER] != RL_NONE &&
        !write_advice(page, suspect->blases[RL_AFTER], error))
        return false;
    fputs("</div></div>\n", page->stream);
    return true;
}

static bool write_suspects(const Page *page, const GPtrArray *results, GError **error) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->len; i++) {
        const RlCheckResult *result = results->pdata[i];
        for (guint s = 0; s < result->suspects->len; s++) {
            const RlSuspect *suspect = &g_array_index(result->suspects, RlSuspect, s);
            if (g_hash_table_size(named) == 0)
                fputs("<h3>Responsible</h3>\n", page->stream);
            /* An error of the capture is advice already. */
            if (g_hash_table_add(named, suspect->title) &&
                !write_suspect(page, suspect, !g_str_equal(result->kind, "capture"), error))
                return false;
        }
    }
    return true;
}

/* `results` did not pass, and are about one thing. */
static bool write_section(Page *page, const GPtrArray *results, GError **error) {
    const RlCheckResult *first = results->pdata[0];
    page->sections++;
    rl_markup_write(page->stream, "<section><h2>%s</h2>\n",
                    first->subject ? first->subject : "Whole capture");
    const char *remark = NULL;
    bool only_any_hits = true;
    for (guint i = 0; i < results->len; i++) {
        const RlCheckResult *result = results->pdata[i];
        rl_markup_write(page->stream, "<p><b class=\"%s\">%s</b> %s</p>\n",
                        rl_outcome_name(result->outcome), outcome_titles[result->outcome],
                        result->message);
        remark = remark ? remark : result->remark;
        only_any_hits &= strstr(result->metric, "any_hit") != NULL;
    }
    if (remark)
        rl_markup_write(page->stream, "<p>%s</p>\n", remark);
    if (first->dispatch != RL_NONE && page->sections <= PICTURED_SECTIONS &&
        !write_maps(page, first->dispatch, only_any_hits ? RL_METRIC_ANY_HITS : RL_METRIC_LOOPS,
                    error))
        return false;
    if (!write_suspects(page, results, error))
        return false;
    const RlComparison *comparison = page->check->comparison;
    if (first->dispatch != RL_NONE && comparison) {
        g_autoptr(RlProperties) figures = rl_describe_dispatch_change(
            comparison, rl_comparison_dispatch(comparison, first->dispatch), RL_AFTER);
        rl_html_properties(page->stream, figures);
    }
    fputs("</section>\n", page->stream);
    return true;
}

static bool write_failures(Page *page, GError **error) {
    const RlCheck *check = page->check;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_dispatch = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < check->results->len; i++) {
        RlCheckResult *result = check->results->pdata[i];
        if (result->outcome == RL_OUTCOME_PASSED)
            continue;
        void *key = GUINT_TO_POINTER(result->dispatch);
        GPtrArray *group =
            result->dispatch == RL_NONE ? NULL : g_hash_table_lookup(by_dispatch, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_dispatch, key, group);
        }
        g_ptr_array_add(group, result);
    }
    for (guint i = 0; i < groups->len; i++)
        if (!write_section(page, groups->pdata[i], error))
            return false;
    return true;
}

static void write_results(const RlCheck *check, FILE *stream) {
    fputs("<section><h2>All checks</h2><table>\n", stream);
    for (guint i = 0; i < check->results->len; i++) {
        const RlCheckResult *result = check->results->pdata[i];
        rl_markup_write(stream, "<tr><td class=\"%s\">%s</td><th>%s</th><td>%s</td></tr>\n",
                        rl_outcome_name(result->outcome), outcome_titles[result->outcome],
                        result->subject ? result->subject : "Whole capture", result->message);
    }
    fputs("</table>\n", stream);
    for (guint i = 0; i < check->notes->len; i++)
        rl_markup_write(stream, "<p class=\"dim\">%s</p>\n", (const char *)check->notes->pdata[i]);
    fputs("</section>\n", stream);
}

static void write_heading(FILE *stream, RlOutcome outcome, const char *title) {
    rl_html_begin(stream, title);
    rl_markup_write(stream, "<h1 class=\"%s\">%s</h1>\n", rl_outcome_name(outcome), title);
}

static void write_path(FILE *stream, const char *label, const RlAnalysis *analysis) {
    const char *path = analysis ? rl_analysis_capture(analysis)->path : NULL;
    g_autofree char *name = path ? rl_text_from_path(path) : NULL;
    if (name)
        rl_markup_write(stream, "<p class=\"dim\">%s: %s</p>\n", label, name);
}

bool rl_report_page(const RlCheck *check, FILE *stream, RlJob *job, GError **error) {
    const RlComparison *comparison = check->comparison;
    Page page = {check, {NULL, check->analysis}, stream, job};
    for (RlSide side = 0; comparison && side < RL_SIDES; side++)
        page.sides[side] = comparison->sides[side];
    g_autofree char *tally = rl_check_tally(check);
    write_heading(stream, check->outcome, tally);
    write_path(stream, "Capture", page.sides[RL_AFTER]);
    write_path(stream, "Baseline", page.sides[RL_BEFORE]);
    if (!write_failures(&page, error))
        return false;
    if (comparison) {
        g_autoptr(RlProperties) totals = rl_describe_comparison(comparison);
        fputs("<section><h2>Against the baseline</h2>\n", stream);
        rl_html_properties(stream, totals);
        fputs("</section>\n", stream);
    }
    write_results(check, stream);
    rl_html_end(stream);
    return true;
}

void rl_report_error_page(const char *message, FILE *stream) {
    write_heading(stream, RL_OUTCOME_ERROR, "The check could not be run");
    rl_markup_write(stream, "<section><p>%s</p></section>\n", message);
    rl_html_end(stream);
}
