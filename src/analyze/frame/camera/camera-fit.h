/* The camera that a set of rays comes from, by least squares. */
#pragma once

#include "analyze/frame/camera/ray-sample.h"
#include "analyze/frame/camera/vector.h"

typedef struct {
    vec3s eye, forward;
    /* Unit vectors towards the last column and the first row. Which of `top` and its opposite is
     * up cannot be told from rays: rows may run either way, and a world may have either hand. */
    vec3s right, top;
    bool has_rows;   /* False if the launches are in no known order: the signs then mean nothing. */
    float precision; /* Of `right`, in radians. */
    bool orthographic;
    float half_height; /* Of the picture: in the scene if orthographic, and else at a depth of 1. */
    float near;        /* How far in front of the eye the rays start. */
} RlCameraFit;

/* False if the rays do not come from a camera. It moves those that it used to the front, and
 * leaves their number in `count`. `width` and `height` are the dispatch's. */
bool rl_camera_fit(RlSampledRay *samples, size_t *count, uint32_t width, uint32_t height,
                   RlCameraFit *fit);
