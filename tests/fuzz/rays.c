/* Ray CSV in any encoding, traced against a square. */
#include "analyze/frame/analysis.h"
#include "base/text-file.h"
#include "cli/ray-csv.h"
#include "fuzz/fuzz.h"
#include "support/scenes.h"

static const RlTracer *square_tracer(void) {
    static RlAnalysis *analysis;
    if (!analysis) {
        RlBlas *square = rl_test_square();
        RlInstance instance = rl_test_instance(0, 0, 0, 0);
        g_autoptr(RlCapture) capture = rl_test_capture(&square, 1, &instance, 1);
        analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    }
    return rl_analysis_tracer(analysis);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    size_t count = 0;
    g_autofree char *text = rl_text_decode(data, size, &error);
    g_autofree RlRay *rays = text ? rl_ray_csv_parse(text, &count, NULL, &error) : NULL;
    g_assert_true(rays ? !error : error && g_utf8_validate(error->message, -1, NULL));
    g_autofree RlTraceResult *results = g_new(RlTraceResult, count + 1);
    if (rays)
        rl_trace_rays(square_tracer(), (RlTarget){0}, rays, count, NULL, results);
    return 0;
}
