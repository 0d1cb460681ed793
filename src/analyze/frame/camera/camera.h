/* The camera of the 3D view: a plain value, and the ways to move it. */
#pragma once

#include "base/text.h"
#include "core/model/camera.h"
#include "core/model/capture.h"

typedef enum { RL_UP_X, RL_UP_Y, RL_UP_Z, RL_UP_MINUS_X, RL_UP_MINUS_Y, RL_UP_MINUS_Z } RlUpAxis;

typedef enum {
    RL_CONTROL_ORBIT,        /* Turns about the target, and stays level. */
    RL_CONTROL_FIRST_PERSON, /* Turns about the eye, and stays level. */
    RL_CONTROL_FREE,         /* Turns about the eye and its own axes, so it can roll. */
} RlCameraControl;

typedef struct {
    float eye[3], target[3];
    float up[3];      /* Roughly the top of the picture. */
    float fov;        /* Vertical, in radians. */
    RlUpAxis up_axis; /* What staying level means. */
    /* It then shows at every depth what the perspective view shows at the target's. */
    bool orthographic;
    bool mirrored; /* Left and right are swapped, for a left-handed scene. */
} RlViewCamera;

/* A three-quarter view that fits `box`, which may be empty, in a picture of `aspect` (width over
 * height). */
RlViewCamera rl_camera_for_box(const RlBox *box, RlUpAxis up_axis, float aspect);
/* Fits the box, keeping the direction of view. */
void rl_camera_frame(RlViewCamera *camera, const RlBox *box, float aspect);
/* Finite, with the eye apart from the target and a usable field of view. The functions below leave
 * a camera as it was rather than make it invalid. */
bool rl_camera_is_valid(const RlViewCamera *camera);

/* Without what only the 3D view has. */
RlCamera rl_camera_plain(const RlViewCamera *camera);

/* "x" to "z", or "-x" to "-z", in either case; a "+" is allowed. */
bool rl_up_axis_from_name(const char *name, RlUpAxis *up_axis);
void rl_camera_set_up_axis(RlViewCamera *camera, RlUpAxis up_axis);
float rl_camera_distance(const RlViewCamera *camera);
/* Moves the target along the line of sight, which changes the pivot but not the picture. */
void rl_camera_set_distance(RlViewCamera *camera, float distance);
/* Radians by which the direction of view turns right and up. */
void rl_camera_turn(RlViewCamera *camera, RlCameraControl control, float right, float up);
void rl_camera_roll(RlViewCamera *camera, float clockwise);
/* Moves eye and target along the camera's own axes, in the scene's units. */
void rl_camera_move(RlViewCamera *camera, float right, float up, float forward);
/* Multiplies the distance to the target. */
void rl_camera_zoom(RlViewCamera *camera, float factor);

/* "x,y,z:x,y,z", eye and target, as --camera takes them. Free it with g_free. */
char *rl_camera_to_text(const RlViewCamera *camera);
/* Also takes spaces and brackets. An eye alone looks along `line`, and is an error without one. */
bool rl_camera_parse_points(const char *text, const float *line, float eye[3], float target[3],
                            GError **error);
/* The same for a camera, whose direction of view an eye alone keeps. */
bool rl_camera_parse(RlViewCamera *camera, const char *text, GError **error);

/* A camera fixed on a picture, for going between pixels and the scene. The picture's top left
 * corner is (0, 0), and a pixel's centre is at a half. */
typedef struct {
    float eye[3], right[3], up[3], forward[3];
    float width, height;
    float pixel; /* A pixel's size: in the scene if orthographic, and else at a depth of 1. */
    float near;  /* The least depth that is drawn. */
    bool orthographic;
} RlProjection;

/* An orthographic view sees all of `bounds`, even behind its eye. `bounds` may be NULL. */
RlProjection rl_projection(const RlViewCamera *camera, const RlBox *bounds, float width,
                           float height);
/* Its direction has a length of 1, and it sees every instance. */
RlRay rl_projection_ray(const RlProjection *projection, float x, float y);
/* How far in front of the eye's plane a point is. */
float rl_projection_depth(const RlProjection *projection, const float point[3]);
/* Gives x, y and depth; false for a point behind the camera. */
bool rl_projection_point(const RlProjection *projection, const float point[3], float out[3]);
/* The same for the part of a segment that is in the picture; false if none is. */
bool rl_projection_segment(const RlProjection *projection, const float from[3], const float to[3],
                           float out[2][3]);
