/* A name starts short, and gains only what tells its kind from those of the same name. */
#include "analyze/frame/kind-names.h"

#include "analyze/frame/names.h"

static bool ends_on_first_hit(const RlKind *kind) {
    return kind->common_flags & RL_RAY_TERMINATE_ON_FIRST_HIT;
}

static bool is_from_camera(const RlKind *kind) {
    const RlBox *from = &kind->origins;
    return !ends_on_first_hit(kind) && !kind->key.later && kind->key.depth == 0 &&
           kind->totals.rays > 1 && kind->at_first_origin == kind->totals.rays &&
           from->min[0] == from->max[0] && from->min[1] == from->max[1] &&
           from->min[2] == from->max[2];
}

/* A path tracer's loop: its first ray leaves the camera, and none of these does. */
static bool continues_camera_rays(const RlKinds *kinds, const RlKind *kind) {
    for (uint32_t i = 0; kind->at_first_origin == 0 && i < kinds->count; i++)
        if (kinds->kinds[i].site == kind->site && is_from_camera(&kinds->kinds[i]))
            return true;
    return false;
}

static bool follows_shadow_rays(const RlKinds *kinds, const RlKind *kind) {
    for (const RlKind *other = kinds->kinds; other < kinds->kinds + kinds->count; other++)
        if (other->site == kind->site && !other->key.later && ends_on_first_hit(other))
            return kind->key.later;
    return false;
}

static const char *role_of(const RlKinds *kinds, const RlKind *kind) {
    if (ends_on_first_hit(kind))
        return follows_shadow_rays(kinds, kind) ? "Later shadow rays" : "Shadow rays";
    if (is_from_camera(kind))
        return "Camera rays";
    if (continues_camera_rays(kinds, kind))
        return "Bounce rays";
    return kind->key.later ? "Later rays" : "Rays";
}

char *rl_kind_plain_name(const RlKind *kind) {
    if (kind->is_rest)
        return g_strdup("All other kinds");
    return g_strdup_printf("%s, depth %u%s",
                           ends_on_first_hit(kind) ? "First hit only" : "Closest hit",
                           kind->key.depth, kind->key.later ? ", later rays" : "");
}

/* A dispatch seldom has two sites at one place, though a frame's shaders often share a file. */
static const char *site_name(const RlKinds *kinds, uint32_t site, const RlShaderSet *shaders) {
    const char *const *places = shaders->call_site_places;
    for (const RlKind *other = kinds->kinds; other < kinds->kinds + kinds->count; other++)
        if (other->site != RL_NONE && other->site != site &&
            g_str_equal(places[other->site], places[site]))
            return shaders->call_site_names[site];
    return places[site];
}

static char *short_name(const RlKinds *kinds, const RlKind *kind, const RlCapture *capture) {
    if (kind->is_rest || kind->site == RL_NONE)
        return rl_kind_plain_name(kind);
    return g_strdup_printf("%s from %s", role_of(kinds, kind),
                           site_name(kinds, kind->site, capture->shaders));
}

typedef enum { DEPTH, MASK, MISS, OFFSET, STRIDE, FLAGS, DETAIL_COUNT } Detail;

static uint32_t value_of(const RlKind *kind, Detail detail) {
    const RlKindKey *key = &kind->key;
    const uint32_t values[DETAIL_COUNT] = {key->depth,        key->mask,         key->miss_index,
                                           key->table_offset, key->table_stride, key->flags};
    return values[detail];
}

static char *with_detail(const RlKind *kind, Detail detail, const RlCapture *capture) {
    static const char *const labels[DETAIL_COUNT] = {"depth", "mask", "miss index", "table offset",
                                                     "table stride"};
    uint32_t value = value_of(kind, detail);
    if (detail == FLAGS)
        return g_strdup_printf("%s, flags %s", kind->name,
                               rl_flags_text(capture, RL_FLAGS_RAY, value).text);
    if (value == RL_NONE)
        return detail == MISS ? g_strdup_printf("%s, ray query", kind->name) : g_strdup(kind->name);
    if (detail == MASK)
        return g_strdup_printf("%s, mask 0x%02x", kind->name, value);
    return g_strdup_printf("%s, %s %u", kind->name, labels[detail], value);
}

static bool tells_apart(const RlKinds *kinds, const RlKind *kind, Detail detail) {
    for (uint32_t i = 0; i < kinds->count; i++)
        if (value_of(&kinds->kinds[i], detail) != value_of(kind, detail) &&
            strcmp(kinds->kinds[i].name, kind->name) == 0)
            return true;
    return false;
}

void rl_kinds_give_names(RlKinds *kinds, const RlCapture *capture) {
    for (uint32_t i = 0; i < kinds->count; i++)
        kinds->kinds[i].name = short_name(kinds, &kinds->kinds[i], capture);
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        bool needed[RL_MAX_KINDS] = {0};
        for (uint32_t i = 0; i < kinds->count; i++)
            needed[i] = tells_apart(kinds, &kinds->kinds[i], detail);
        for (uint32_t i = 0; i < kinds->count; i++) {
            RlKind *kind = &kinds->kinds[i];
            g_autofree char *shorter = needed[i] ? kind->name : NULL;
            if (shorter)
                kind->name = with_detail(kind, detail, capture);
        }
    }
}
