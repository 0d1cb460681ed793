/* Where the 3D view's camera is sent. A request waits until it can be met. */
#include "gui/viewer/scene-view-private.h"

#include "gui/widgets/notices.h"

typedef struct {
    RlStage *stage;
    uint32_t dispatch;
} Look;

static void move_to(RlSceneView *self, const RlViewCamera *camera) {
    self->view.camera = *camera;
    gtk_widget_set_visible(self->readout, FALSE);
    rl_scene_pictures_invalidate(self, RL_PASS_COARSE);
    g_signal_emit_by_name(self, "camera-changed");
}

static void free_look(void *look) {
    rl_stage_unref(((Look *)look)->stage);
    g_free(look);
}

static void *find_camera(void *input, RlJob *job, GError **error) {
    const Look *look = input;
    RlViewCamera camera;
    if (!rl_camera_from_dispatch(&look->stage->capture->dispatches[look->dispatch], &camera, job,
                                 error))
        return NULL;
    rl_stage_settle_pivot(look->stage, &camera);
    return g_memdup2(&camera, sizeof camera);
}

static void on_camera_found(void *owner, void *result) {
    g_autofree RlViewCamera *camera = result;
    camera->mirrored = RL_SCENE_VIEW(owner)->view.camera.mirrored;
    move_to(owner, camera);
    rl_scene_camera_grant_wishes(owner);
}

static void on_no_camera(void *owner, const GError *error) {
    RlSceneView *self = owner;
    if (!self->wants_quietly && error->code != RL_ERROR_CANCELLED)
        rl_toast(owner, "Cannot look that way: %s", error->message);
    rl_scene_camera_grant_wishes(self);
}

static const RlTaskClass look_task = {
    .title = "Finding the dispatch's camera",
    .run = find_camera,
    .done = on_camera_found,
    .failed = on_no_camera,
    .free_input = free_look,
    .free_result = g_free,
};

/* The up axis and the projection are the user's choice, so they stay. */
static RlViewCamera home_camera(const RlSceneView *self, float aspect) {
    const RlViewCamera *last = &self->view.camera;
    const RlStage *stage = self->view.stage;
    RlViewCamera home = self->dispatch_camera;
    bool stored = rl_camera_is_valid(&home);
    RlUpAxis up = rl_camera_is_valid(last) ? last->up_axis
                  : stored                 ? home.up_axis
                                           : rl_capture_up_axis(stage->capture);
    if (!stored || home.up_axis != up)
        home = rl_camera_for_box(&stage->bounds, up, aspect);
    home.orthographic = last->orthographic;
    home.mirrored = last->mirrored;
    return home;
}

void rl_scene_camera_grant_wishes(RlSceneView *self) {
    if (!self->view.stage || self->width == 0 || self->height == 0)
        return;
    float aspect = (float)self->width / (float)self->height;
    if (self->wants_home || !rl_camera_is_valid(&self->view.camera)) {
        self->wants_home = false;
        RlViewCamera home = home_camera(self, aspect);
        move_to(self, &home);
    }
    if (self->wanted_dispatch < self->view.stage->capture->dispatch_count) {
        Look look = {rl_stage_ref(self->view.stage), self->wanted_dispatch};
        self->wanted_dispatch = RL_NONE;
        rl_task_start(self, &look_task, g_memdup2(&look, sizeof look));
    }
    if (!rl_box_is_empty(&self->wanted_box) && !rl_task_running(self, &look_task)) {
        RlViewCamera camera = self->view.camera;
        rl_camera_frame(&camera, &self->wanted_box, aspect);
        self->wanted_box = RL_BOX_EMPTY;
        move_to(self, &camera);
    }
}

void rl_scene_camera_forget_wishes(RlSceneView *self) {
    rl_task_abandon(self, &look_task);
    self->wants_home = false;
    self->wanted_dispatch = RL_NONE;
    self->wanted_box = RL_BOX_EMPTY;
}

void rl_scene_view_set_camera(RlSceneView *self, const RlViewCamera *camera) {
    if (!rl_camera_is_valid(camera))
        return;
    rl_scene_camera_forget_wishes(self);
    move_to(self, camera);
}

void rl_scene_view_frame_box(RlSceneView *self, const RlBox *box) {
    self->wanted_box = *box;
    rl_scene_camera_grant_wishes(self);
}

void rl_scene_view_look_as(RlSceneView *self, uint32_t dispatch, bool quiet) {
    self->wanted_dispatch = dispatch;
    self->wants_quietly = quiet;
    self->wanted_box = RL_BOX_EMPTY;
    rl_scene_camera_grant_wishes(self);
}

void rl_scene_view_go_home(RlSceneView *self) {
    rl_scene_camera_forget_wishes(self);
    self->wants_home = true;
    rl_scene_camera_grant_wishes(self);
}
