/* Boxes on a floor, standing on any axis, and the rays of cameras in it. The rays are made as a
 * program would make them, with none of the view's own code. */
#pragma once

#include "analyze/frame/camera/first-view.h"
#include "analyze/frame/camera/vector.h"
#include "base/random.h"

/* A point that is `east`, `north` and `height` from the middle of the floor, which is 40 across. */
vec3s rl_town_point(RlUpAxis up, float east, float north, float height);

enum {
    RL_TOWN_ROOFED = 0x1, /* Walls and a ceiling close it. */
    RL_TOWN_MERGED = 0x2, /* It is one mesh, with no instances to go by. */
};

RlCapture *rl_test_town(RlUpAxis up, unsigned traits);

enum {
    RL_SHOT_JITTER = 0x1,
    RL_SHOT_LENS = 0x2,
    RL_SHOT_CHECKERBOARD = 0x4, /* Half the width, in two slices. */
    RL_SHOT_SPARSE = 0x8,       /* One launch in 20 traces, and none in the top third. */
    RL_SHOT_BOTTOM_UP = 0x10,
    RL_SHOT_LEFT_HANDED = 0x20,
    RL_SHOT_NEAR_PLANE = 0x40, /* Rays start on it. */
    RL_SHOT_PATHS = 0x80, /* Shadow and bounce rays follow, and some launches have only those. */
    RL_SHOT_AUTOFOCUS = 0x100, /* Each launch first traces the same ray, straight ahead. */
    RL_SHOT_ORTHOGRAPHIC = 0x200,
    RL_SHOT_ONE_DIMENSION = 0x400,
    RL_SHOT_PADDED = 0x800, /* The picture takes the top left quarter of the dispatch. */
    RL_SHOT_FISHEYE = 0x1000,
};

typedef struct {
    vec3s eye, forward, up; /* `up` is the world's. */
    float fov;
    uint32_t width, height;
    unsigned traits;
    uint32_t tlas, mask;
} RlShot;

/* A level camera above the boxes' feet. Angles are in degrees. */
RlShot rl_town_shot(RlUpAxis up, float yaw, float pitch, unsigned traits);

/* Turns a camera's ray into the one that is traced; false for none. */
typedef bool (*RlPassFunc)(RlRay *ray, RlRandom *random, void *data);

/* `pass` may be NULL. */
void rl_test_add_shot(RlCapture *capture, const RlShot *shot, RlPassFunc pass, void *data);
