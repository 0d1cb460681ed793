#include "load/import/alpha-image.h"

#include <stb_image.h>
#include <webp/decode.h>

static const uint64_t MAX_TEXELS = UINT64_C(16384) * 16384;

static const char UNREADABLE[] = "it is not a PNG, JPEG, WebP, TGA or BMP image, or it is damaged";
static const char TOO_LARGE[] = "it is too large";

/* These two give the alpha; or the brightness, if that stands in for an alpha that is absent. */
static const char *decode_webp(const RlImportedImage *image, bool has_alpha, RlAlphaImage *out) {
    gsize size, texels = (gsize)out->width * out->height;
    const uint8_t *encoded = g_bytes_get_data(image->encoded, &size);
    g_autofree uint8_t *rgba = g_try_malloc_n(texels, 4);
    if (!rgba)
        return TOO_LARGE;
    if (!WebPDecodeRGBAInto(encoded, size, rgba, 4 * texels, 4 * (int)out->width))
        return UNREADABLE;
    bool grey = image->grey_is_alpha && !has_alpha;
    for (size_t i = 0; i < texels; i++) {
        const uint8_t *texel = rgba + 4 * i;
        rgba[i] =
            grey ? (uint8_t)((77 * texel[0] + 150 * texel[1] + 29 * texel[2]) >> 8) : texel[3];
    }
    out->texels = g_steal_pointer(&rgba);
    return NULL;
}

static const char *decode_with_stb(const RlImportedImage *image, RlAlphaImage *out) {
    gsize size, texels = (gsize)out->width * out->height;
    const stbi_uc *encoded = g_bytes_get_data(image->encoded, &size);
    int width, height, channels;
    stbi_uc *pairs = stbi_load_from_memory(encoded, (int)size, &width, &height, &channels, 2);
    if (!pairs)
        return g_strcmp0(stbi_failure_reason(), "outofmem") == 0 ? TOO_LARGE : UNREADABLE;
    size_t channel = image->grey_is_alpha && channels % 2 == 1 ? 0 : 1;
    for (size_t i = 0; i < texels; i++)
        pairs[i] = pairs[2 * i + channel];
    out->texels = pairs; /* Both stb and GLib allocate with malloc. */
    return NULL;
}

const char *rl_alpha_image_decode(const RlImportedImage *image, uint64_t *allowance,
                                  RlAlphaImage *out) {
    gsize size;
    const uint8_t *encoded = g_bytes_get_data(image->encoded, &size);
    if (size == 0 || size > INT_MAX)
        return UNREADABLE;
    /* libwebp also takes a bare stream with no signature, which a TGA might pass for. */
    WebPBitstreamFeatures facts = {0};
    bool webp = encoded[0] == 'R' && WebPGetFeatures(encoded, size, &facts) == VP8_STATUS_OK;
    if (!webp && !stbi_info_from_memory(encoded, (int)size, &facts.width, &facts.height, &(int){0}))
        return UNREADABLE;
    /* A BMP that is stored from the top has a negative height. */
    *out = (RlAlphaImage){(uint32_t)facts.width, (uint32_t)llabs(facts.height)};
    uint64_t texels = (uint64_t)out->width * out->height;
    if (texels > MIN(*allowance, MAX_TEXELS))
        return texels > MAX_TEXELS ? TOO_LARGE
                                   : "the images are too large for a model of this size";
    *allowance -= texels;
    return webp ? decode_webp(image, facts.has_alpha, out) : decode_with_stb(image, out);
}
