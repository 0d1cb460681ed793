/* The limits that the writer and every reader share. docs/limits.md explains them. */
#pragma once

#include <stdint.h>

#define RL_MAX_STRUCTURES (UINT32_C(1) << 22) /* TLASes, and BLASes, in a capture */
#define RL_MAX_GEOMETRIES (UINT32_C(1) << 24) /* in a BLAS */
#define RL_MAX_PRIMITIVES (UINT32_C(1) << 27) /* in a BLAS */
#define RL_MAX_INSTANCES (UINT32_C(1) << 24)  /* in a TLAS */
#define RL_MAX_DISPATCHES (UINT32_C(1) << 16) /* in a capture */
#define RL_MAX_LAUNCHES (UINT32_C(1) << 27)   /* in a dispatch */
#define RL_MAX_MARKER_DEPTH 256U

/* Rays are stored, read and replayed in blocks of this many launch indices. */
#define RL_BLOCK_LAUNCHES 4096U
