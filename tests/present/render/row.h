/* A scene whose trees are written out, so that every figure can be worked out on paper. Five unit
 * squares lie in the plane z = 0, from y = 0 to 1:
 *
 *   instance  x    BLAS  mask  flags
 *   0         0    0     0xFF
 *   1         2    1     0x02  cull disable, flip facing
 *   2         4    0     0xFF  force no opaque
 *   3         6    1     0x01  force opaque; rebraided into a left and a right half
 *   4         4.5  0     0xFF  (it overlaps instance 2)
 *
 *   TLAS:   0 { 1 instance 0,  2 { 4 instance 1,  5 instance 2,  6 and 7 instance 3 },  3 instance
 * 4 } BLAS 0: 0 { 1 both triangles }. Red and opaque. BLAS 1: 0 { 1 { 4 the upper left half,  5 a
 * sliver at z = -1 },  2 and 3 the lower right half }. The lower right half is geometry 0, and is
 * split; the rest is geometry 1. Not opaque. */
#pragma once

#include "present/render/view.h"

#define RL_ROW_RED RL_RGB(0xE02020U)

RlCapture *rl_test_row(void);

/* Looks straight down on the row from 10 units above (3.5, 0.5), and is orthographic. A picture's
 * height spans `units`. */
RlViewCamera rl_test_row_camera(float units);

/* Fails unless each channel is within 4 of the expected one. */
#define rl_assert_color(color, expected) rl_test_check_color(color, expected, G_STRLOC)
void rl_test_check_color(uint32_t color, uint32_t expected, const char *where);

/* A colour as the data modes shade a surface that faces the camera. */
uint32_t rl_test_shaded(uint32_t color);

RlImage *rl_test_read_png(const char *path);
