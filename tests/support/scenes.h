/* Small captures made in memory. */
#pragma once

#include "core/model/capture.h"

/* A BLAS of one opaque geometry, from 9 floats a triangle. */
RlBlas *rl_test_blas(const float *vertices, uint32_t triangles);
/* The square from (0, 0, 0) to (1, 1, 0): two triangles, counter-clockwise seen from +z. */
RlBlas *rl_test_square(void);
RlBlas *rl_test_procedural_blas(const RlBox *boxes, uint32_t count);

/* An instance that every ray sees, moved to (x, y, z). */
RlInstance rl_test_instance(uint32_t blas, float x, float y, float z);

/* A finished capture with one TLAS. Takes the BLASes, and gives them addresses. */
RlCapture *rl_test_capture(RlBlas **blases, uint32_t blas_count, const RlInstance *instances,
                           uint32_t instance_count);

/* Adds a dispatch of width x height launches over rays in launch order. */
void rl_test_add_dispatch(RlCapture *capture, const char *marker, uint32_t width, uint32_t height,
                          const RlRayRecord *rays, size_t count);

/* A ray down the z axis from (x, y, 10). */
RlRay rl_test_ray_down(float x, float y);
