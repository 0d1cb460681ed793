/* The contract between raylens-import and the program that starts it.
 *
 * `raylens-import MODEL CAPTURE SIDECAR` writes the model's structures to CAPTURE, and to SIDECAR
 * what a simulated frame needs but a capture does not hold. It exits with RL_IMPORT_REFUSED when
 * the last line of its standard error is the cause of a failure. Both programs come from one build,
 * so none of this is a promise to anyone else. */
#pragma once

enum { RL_IMPORT_REFUSED = 2, RL_IMPORT_OUT_OF_MEMORY = 3 };

/* glTF's wrap modes, by its numbers. */
typedef enum { RL_WRAP_REPEAT = 10497, RL_WRAP_CLAMP = 33071, RL_WRAP_MIRROR = 33648 } RlWrap;

/* The sidecar is one serialized GVariant, of these parts. */

/* Width, height, and a byte of alpha for each texel. */
#define RL_SIDECAR_TEXTURE "(uu@ay)"
/* BLAS, geometry, alpha factor, cutoff, texture or RL_NONE, an RlWrap for u and for v, whether it
 * is solid only for want of knowing better, and the bits of two arrays that may be empty: each
 * vertex's u and v, and its RGBA, as floats. */
#define RL_SIDECAR_SURFACE "(uudduuub@au@au)"
/* The up axis; the camera's aspect ratio or 0; the bytes of an RlCamera whose `target` is a
 * direction; textures; surfaces; the paths of the files that the model refers to. */
#define RL_SIDECAR_TYPE "(udaya(uuay)a(uudduuubauau)aay)"
