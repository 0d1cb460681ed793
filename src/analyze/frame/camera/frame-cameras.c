#include "analyze/frame/camera/frame-cameras.h"

#include "analyze/frame/camera/up-axis.h"
#include "analyze/frame/tlas-usage.h"

enum { COMPARED_TLASES = 8 };

const RlDispatchCamera *rl_frame_camera(const RlFrameCameras *cameras, const RlCapture *capture,
                                        uint32_t tlas) {
    const RlDispatchCamera *best = NULL;
    uint64_t most = 0;
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        const RlDispatchCamera *camera = &cameras->dispatches[i];
        uint64_t rank = (uint64_t)(camera->tlas == tlas) << 34 | (uint64_t)camera->source << 32 |
                        rl_dispatch_launches(&capture->dispatches[i]);
        if (camera->source != RL_VIEW_FROM_GEOMETRY && rank > most) {
            most = rank;
            best = camera;
        }
    }
    return best;
}

static void orient_as(RlFrameCameras *cameras, RlUpSurvey *survey, uint32_t tlas) {
    const RlDispatchCamera *best =
        rl_frame_camera(cameras, rl_analysis_capture(survey->analysis), tlas);
    cameras->up_axis =
        best ? best->camera.up_axis : rl_up_axis_of_geometry(rl_up_evidence(survey, tlas));
    cameras->mirrored = best && best->camera.mirrored;
}

/* Finding the main TLAS replays the whole frame, which is spared when any would give the same. */
static bool tlases_agree(RlFrameCameras *cameras, RlUpSurvey *survey) {
    const RlCapture *capture = rl_analysis_capture(survey->analysis);
    if (capture->tlas_count > COMPARED_TLASES)
        return false;
    bool first = true;
    for (uint32_t i = 0; i < capture->tlas_count; i++) {
        if (rl_box_is_empty(&capture->tlases[i]->base.bounds))
            continue;
        RlUpAxis up_axis = cameras->up_axis;
        bool mirrored = cameras->mirrored;
        orient_as(cameras, survey, i);
        if (!first && (cameras->up_axis != up_axis || cameras->mirrored != mirrored))
            return false;
        first = false;
    }
    return !first;
}

static void *find_cameras(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    size_t size = sizeof(RlFrameCameras) + capture->dispatch_count * sizeof(RlDispatchCamera);
    g_autofree RlFrameCameras *cameras =
        (RlFrameCameras *)rl_try_new(char, size, "the frame's cameras", error);
    if (!cameras)
        return NULL;
    g_auto(RlUpSurvey) survey = rl_up_survey(analysis);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        if (!rl_dispatch_camera(&survey, &capture->dispatches[i], &cameras->dispatches[i], job,
                                error))
            return NULL;
    if (!tlases_agree(cameras, &survey)) {
        uint32_t main_tlas;
        if (!rl_main_tlas(analysis, &main_tlas, job, error))
            return NULL;
        orient_as(cameras, &survey, main_tlas);
    }
    return g_steal_pointer(&cameras);
}

const RlFrameCameras *rl_frame_cameras(RlAnalysis *analysis, RlJob *job, GError **error) {
    static const RlQuestion question = {find_cameras, g_free};
    return rl_analysis_ask(analysis, &question, job, error);
}
