#include "gui/viewer/camera-memory.h"

#include "gui/settings.h"

#define STATE "cameras"
#define CAMERA "((ddd)(ddd)(ddd)dubb)"
#define ENTRY "(us" CAMERA ")" /* A hash of the file's path, the structure, and its camera. */

/* These follow the structure's key. */
#define HOME "/home"
#define MOVED "/moved"
#define OWN_AXES "/own-axes"

enum { REMEMBERED = 64 };

static guint32 file_key(const RlCapture *capture) {
    g_autofree char *path = capture->path ? g_canonicalize_filename(capture->path, NULL) : NULL;
    return g_str_hash(path ? path : "");
}

static char *structure_key(const RlCapture *capture, RlTarget target) {
    const RlBox *bounds = &rl_capture_structure(capture, target)->bounds;
    g_autoptr(GBytes) bytes = g_bytes_new(bounds, sizeof *bounds);
    return g_strdup_printf("%s-%u-%08x", target.is_blas ? "blas" : "tlas", target.index,
                           g_bytes_hash(bytes));
}

static GVariant *pack_point(const float point[3]) {
    return g_variant_new("(ddd)", (double)point[0], (double)point[1], (double)point[2]);
}

static bool unpack_camera(GVariant *packed, RlViewCamera *camera) {
    double v[10];
    guint32 up_axis;
    gboolean orthographic, mirrored;
    g_variant_get(packed, CAMERA, &v[0], &v[1], &v[2], &v[3], &v[4], &v[5], &v[6], &v[7], &v[8],
                  &v[9], &up_axis, &orthographic, &mirrored);
    RlViewCamera read = {.fov = (float)v[9],
                         .up_axis = (RlUpAxis)up_axis,
                         .orthographic = orthographic,
                         .mirrored = mirrored};
    for (int axis = 0; axis < 3; axis++) {
        read.eye[axis] = (float)v[axis];
        read.target[axis] = (float)v[3 + axis];
        read.up[axis] = (float)v[6 + axis];
    }
    if (!rl_camera_is_valid(&read))
        return false;
    *camera = read;
    return true;
}

void rl_camera_remember(const RlCapture *capture, RlTarget target, const RlViewCamera *camera,
                        RlCameraState state) {
    guint32 file = file_key(capture);
    g_autofree char *structure = structure_key(capture, target);
    g_autofree char *key =
        g_strconcat(structure, state.at_home ? HOME : MOVED, state.own_axes ? OWN_AXES : "", NULL);
    GVariantBuilder entries;
    g_variant_builder_init(&entries, G_VARIANT_TYPE("a" ENTRY));
    g_variant_builder_add(&entries, "(us(***dubb))", file, key, pack_point(camera->eye),
                          pack_point(camera->target), pack_point(camera->up), (double)camera->fov,
                          (guint32)camera->up_axis, (gboolean)camera->orthographic,
                          (gboolean)camera->mirrored);
    g_autoptr(GVariant) saved = rl_state_load(STATE, G_VARIANT_TYPE("a" ENTRY));
    for (gsize i = 0, kept = 1; saved && i < g_variant_n_children(saved) && kept < REMEMBERED;
         i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(saved, i);
        guint32 its_file;
        const char *its_structure;
        g_variant_get(entry, "(u&s*)", &its_file, &its_structure, NULL);
        if (its_file != file || !g_str_has_prefix(its_structure, structure)) {
            g_variant_builder_add_value(&entries, entry);
            kept++;
        }
    }
    rl_state_save(STATE, g_variant_builder_end(&entries));
}

/* Whether it looks at the middle of the box from where a view that frames it does. */
static bool frames(const RlViewCamera *camera, const RlBox *box) {
    RlViewCamera framing = rl_camera_for_box(box, camera->up_axis, 1);
    rl_camera_zoom(&framing, rl_camera_distance(camera) / rl_camera_distance(&framing));
    float slack = 1e-4F * rl_camera_distance(camera);
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(camera->eye[axis] - framing.eye[axis]) > slack ||
            fabsf(camera->target[axis] - framing.target[axis]) > slack)
            return false;
    return camera->fov == framing.fov;
}

/* A stored key may have no state. Such a camera was saved whether or not the user had touched it,
 * and untouched it framed its structure with Y up. */
static RlCameraState state_of(const char *key, const RlViewCamera *camera, const RlBox *bounds) {
    if (strchr(key, '/'))
        return (RlCameraState){strstr(key, HOME) != NULL, strstr(key, OWN_AXES) != NULL};
    bool own_axes = camera->up_axis != RL_UP_Y || camera->mirrored;
    return (RlCameraState){!own_axes && frames(camera, bounds), own_axes};
}

bool rl_camera_recall(const RlCapture *capture, RlTarget target, RlViewCamera *camera,
                      RlCameraState *state) {
    guint32 file = file_key(capture);
    g_autofree char *structure = structure_key(capture, target);
    g_autoptr(GVariant) saved = rl_state_load(STATE, G_VARIANT_TYPE("a" ENTRY));
    bool recalled = false;
    for (gsize i = 0; saved && i < g_variant_n_children(saved); i++) {
        guint32 its_file;
        const char *key;
        g_autoptr(GVariant) packed = NULL;
        g_variant_get_child(saved, i, "(u&s*)", &its_file, &key, &packed);
        RlViewCamera read;
        if (its_file != file || !unpack_camera(packed, &read))
            continue;
        RlCameraState its = state_of(key, &read, &rl_capture_structure(capture, target)->bounds);
        its.at_home |= !g_str_has_prefix(key, structure);
        if (!recalled || !its.at_home) {
            *camera = read;
            *state = its;
        }
        recalled = true;
        if (!its.at_home)
            break;
    }
    return recalled;
}
