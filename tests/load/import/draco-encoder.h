/* Compresses triangles with Draco's own encoder. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* From 9 floats a triangle, without loss. The positions have the unique id 0. */
GBytes *rl_test_draco_encode(const float *corners, unsigned triangles);

G_END_DECLS
