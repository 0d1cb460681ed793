#include "analyze/frame/camera/camera.h"

#include "analyze/frame/camera/vector.h"

#define STEEPEST 1.5533F     /* 89 degrees: a level camera has no heading at the pole. */
#define FRAMING_MARGIN 1.08F /* The size of a picture over that of the box in it. */
#define SAME_POINT "the camera's eye and target are the same point"

static vec3s axis_vector(RlUpAxis axis) {
    vec3s v = {{0}};
    v.raw[axis % 3] = axis < RL_UP_MINUS_X ? 1 : -1;
    return v;
}

static vec3s sight(const RlViewCamera *camera) {
    return glms_vec3_sub(rl_vec3(camera->target), rl_vec3(camera->eye));
}

float rl_camera_distance(const RlViewCamera *camera) {
    vec3s line = sight(camera);
    return glms_vec3_dot(line, rl_vec3_unit(line));
}

bool rl_camera_is_valid(const RlViewCamera *camera) {
    return glms_vec3_isvalid(rl_vec3(camera->eye)) && glms_vec3_isvalid(rl_vec3(camera->target)) &&
           glms_vec3_isvalid(rl_vec3(camera->up)) && rl_camera_distance(camera) > 0 &&
           camera->fov > 0 && camera->fov < 3.1F && camera->up_axis <= RL_UP_MINUS_Z;
}

RlCamera rl_camera_plain(const RlViewCamera *camera) {
    RlCamera plain = {.vertical_fov = camera->fov};
    memcpy(plain.eye, camera->eye, sizeof plain.eye);
    memcpy(plain.target, camera->target, sizeof plain.target);
    memcpy(plain.up, camera->up, sizeof plain.up);
    return plain;
}

static bool place(RlViewCamera *camera, vec3s eye, vec3s target) {
    RlViewCamera moved = *camera;
    rl_vec3_store(eye, moved.eye);
    rl_vec3_store(target, moved.target);
    if (!rl_camera_is_valid(&moved))
        return false;
    *camera = moved;
    return true;
}

static RlProjection axes_of(const RlViewCamera *camera) {
    return rl_projection(camera, NULL, 1, 1);
}

RlViewCamera rl_camera_for_box(const RlBox *box, RlUpAxis up_axis, float aspect) {
    static const float offsets[3][3] = {
        {0.5F, 1, 0.7F}, {0.7F, 0.5F, 1}, {0.7F, -1, 0.5F}, /* By the axis that is up. */
    };
    RlViewCamera camera = {.fov = RL_DEFAULT_FOV};
    memcpy(camera.eye, offsets[up_axis % 3], sizeof camera.eye);
    if (up_axis >= RL_UP_MINUS_X)
        camera.eye[up_axis % 3] *= -1;
    rl_camera_set_up_axis(&camera, up_axis);
    rl_camera_frame(&camera, box, aspect);
    return camera;
}

void rl_camera_frame(RlViewCamera *camera, const RlBox *box, float aspect) {
    if (rl_box_is_empty(box))
        return;
    vec3s center, forward = rl_vec3(axes_of(camera).forward);
    rl_box_center(box, center.raw);
    RlCamera narrower = rl_camera_plain(camera);
    narrower.vertical_fov = 2 * atanf(tanf(camera->fov / 2) / FRAMING_MARGIN);
    float distance = rl_camera_fit_distance(&narrower, box, aspect, camera->orthographic);
    /* A box that is a point, or nearly, still needs the eye to stand apart from it. */
    distance = fmaxf(distance > 0 ? distance : 1, glms_vec3_max(glms_vec3_abs(center)) * 1e-4F);
    place(camera, rl_vec3_along(center, forward, -distance), center);
}

bool rl_up_axis_from_name(const char *name, RlUpAxis *up_axis) {
    const char *letter = name + (*name == '-' || *name == '+');
    int axis = g_ascii_tolower(*letter) - 'x';
    if (axis < 0 || axis > 2 || letter[1])
        return false;
    *up_axis = (RlUpAxis)(*name == '-' ? axis + 3 : axis);
    return true;
}

void rl_camera_set_up_axis(RlViewCamera *camera, RlUpAxis up_axis) {
    camera->up_axis = up_axis;
    rl_vec3_store(axis_vector(up_axis), camera->up);
}

void rl_camera_set_distance(RlViewCamera *camera, float distance) {
    vec3s eye = rl_vec3(camera->eye);
    if (distance > 0)
        place(camera, eye, rl_vec3_along(eye, rl_vec3_unit(sight(camera)), distance));
}

void rl_camera_turn(RlViewCamera *camera, RlCameraControl control, float right, float up) {
    if (control != RL_CONTROL_FREE)
        rl_camera_set_up_axis(camera, camera->up_axis);
    RlProjection axes = axes_of(camera);
    vec3s forward = rl_vec3(axes.forward), side = rl_vec3(axes.right), pole = rl_vec3(axes.up);
    if (camera->mirrored) {
        side = glms_vec3_negate(side);
        right = -right;
    }
    if (control == RL_CONTROL_FREE) {
        rl_vec3_store(glms_vec3_rotate(glms_vec3_rotate(pole, up, side), -right, pole), camera->up);
    } else {
        pole = axis_vector(camera->up_axis);
        float pitch = asinf(glm_clamp(glms_vec3_dot(forward, pole), -1, 1));
        up = glm_clamp(pitch + up, -STEEPEST, STEEPEST) - pitch;
    }
    forward = rl_vec3_unit(glms_vec3_rotate(glms_vec3_rotate(forward, up, side), -right, pole));
    vec3s eye = rl_vec3(camera->eye), target = rl_vec3(camera->target);
    float distance = rl_camera_distance(camera);
    if (control == RL_CONTROL_ORBIT)
        place(camera, rl_vec3_along(target, forward, -distance), target);
    else
        place(camera, eye, rl_vec3_along(eye, forward, distance));
}

void rl_camera_roll(RlViewCamera *camera, float clockwise) {
    RlProjection axes = axes_of(camera);
    glm_vec3_rotate(axes.up, camera->mirrored ? -clockwise : clockwise, axes.forward);
    glm_vec3_copy(axes.up, camera->up);
}

void rl_camera_move(RlViewCamera *camera, float right, float up, float forward) {
    RlProjection axes = axes_of(camera);
    vec3s step = glms_vec3_scale(rl_vec3(axes.right), right);
    step = rl_vec3_along(rl_vec3_along(step, rl_vec3(axes.up), up), rl_vec3(axes.forward), forward);
    place(camera, glms_vec3_add(rl_vec3(camera->eye), step),
          glms_vec3_add(rl_vec3(camera->target), step));
}

void rl_camera_zoom(RlViewCamera *camera, float factor) {
    vec3s target = rl_vec3(camera->target);
    /* Nearer than this, floats no longer hold the direction of view. */
    float nearest = fmaxf(glms_vec3_max(glms_vec3_abs(target)) * 1e-5F, 1e-20F);
    if (factor > 1 || rl_camera_distance(camera) * factor > nearest)
        place(camera, rl_vec3_along(target, sight(camera), -factor), target);
}

char *rl_camera_to_text(const RlViewCamera *camera) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 6; i++)
        g_string_append_printf(text, "%s%s", i == 0 ? "" : (i == 3 ? ":" : ","),
                               rl_text_float(i < 3 ? camera->eye[i] : camera->target[i - 3]).text);
    return g_string_free(text, FALSE);
}

bool rl_camera_parse_points(const char *text, const float *line, float eye[3], float target[3],
                            GError **error) {
    static const char separators[] = " \t\r\n,;:()[]";
    unsigned count = 0;
    for (;; count++) {
        size_t gap = strspn(text, separators);
        char *end;
        double number = g_ascii_strtod(text + gap, &end);
        bool misplaced = (count && !gap) || (count != 3 && memchr(text, ':', gap));
        text += gap;
        if (end == text || misplaced || count == 6 || !(fabs(number) <= FLT_MAX))
            break;
        (count < 3 ? eye : target)[count % 3] = (float)number;
        text = end;
    }
    if (*text || (count != 6 && !(count == 3 && line)))
        return rl_fail(error, RL_ERROR_USAGE, "a camera is x,y,z:x,y,z (the eye, then its target)");
    if (count == 3)
        rl_vec3_store(glms_vec3_add(rl_vec3(eye), rl_vec3(line)), target);
    return !glm_vec3_eqv(eye, target) || rl_fail(error, RL_ERROR_USAGE, SAME_POINT);
}

bool rl_camera_parse(RlViewCamera *camera, const char *text, GError **error) {
    vec3s eye, target, line = sight(camera);
    if (!rl_camera_parse_points(text, line.raw, eye.raw, target.raw, error))
        return false;
    if (!place(camera, eye, target))
        return rl_fail(error, RL_ERROR_USAGE, SAME_POINT);
    rl_camera_set_up_axis(camera, camera->up_axis);
    return true;
}
