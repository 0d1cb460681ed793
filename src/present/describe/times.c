#include "present/describe/times.h"

#include "analyze/frame/names.h"

/* Builds are timed only a few times, so a smaller change in them is not worth a sentence. In
 * software they are timed once, so none is. */
static const double least_build_change = 0.1;

static const float least_correlation = 0.5F;

static const char harness_tooltip[] =
    "What the same rays take when there is nothing to hit: reading them, and starting each trace. "
    "It is part of the time.";

static RlShortText time_text(const RlMeasurement *measurement, uint64_t nanoseconds) {
    RlShortText text = rl_text_duration(nanoseconds);
    if (measurement->software)
        g_strlcat(text.text, " in software", sizeof text.text);
    return text;
}

char *rl_measurement_basis(const RlMeasurement *measurement) {
    g_autofree char *rounds = rl_text_counted(measurement->rounds, "round", "rounds");
    return g_strdup_printf(
        "Measured on %s (%s), in %s. The times leave out shading.%s", measurement->device,
        measurement->driver ? measurement->driver : "driver unknown", rounds,
        measurement->software ? " This is a software driver, so they say nothing about a GPU."
                              : "");
}

char *rl_measurement_headline(const RlMeasurement *measurement) {
    uint64_t time = rl_traversal_time(measurement, RL_NONE).time.time_ns;
    return time ? g_strdup_printf("The frame's rays take %s on %s.",
                                  time_text(measurement, time).text, measurement->device)
                : g_strdup_printf("The frame has no ray to time on %s.", measurement->device);
}

char *rl_correlation_text(const RlMeasurement *measurement, uint32_t dispatch) {
    float correlation = measurement->dispatches[dispatch].correlation;
    if (isnan(correlation))
        return NULL;
    return g_strdup_printf(
        "The correlation of GPU time with each tile's largest loop count is %s.%s",
        rl_text_fixed(correlation, 2).text,
        correlation < least_correlation ? " That is low, so loops explain little of this time."
                                        : "");
}

/* "36.4% ± 0.5%". */
static RlShortText share_text(RlTimeSaving saving) {
    RlShortText text = rl_text_percent(fabs(saving.share));
    g_strlcat(text.text, " ± ", sizeof text.text);
    g_strlcat(text.text, rl_text_percent(saving.noise).text, sizeof text.text);
    return text;
}

static void add_saving_sentence(GString *text, const RlTimedPair *pair) {
    const RlMeasurement *after = pair->sides[RL_AFTER];
    RlTimeSaving saving = pair->saving;
    if (isnan(saving.share)) {
        g_string_append_printf(
            text, "Only builds were timed on %s, since one side or both have no ray to trace.",
            after->device);
        return;
    }
    if (isnan(saving.noise))
        g_string_append_printf(
            text, "There were too few rounds to tell a saving from the noise (%s before, %s after)",
            rl_text_duration(saving.before_ns).text, rl_text_duration(saving.after_ns).text);
    else if (saving.within_noise)
        g_string_append_printf(text, "The change in time is within the noise (%s, against ± %s)",
                               rl_share_text(-saving.share).text,
                               rl_text_percent(saving.noise).text);
    else
        g_string_append_printf(
            text, saving.share > 0 ? "Saves %s of %s (%s)" : "Adds %s to %s (%s)",
            rl_text_duration((uint64_t)(fabs(saving.share) * (double)saving.before_ns)).text,
            rl_text_duration(saving.before_ns).text, share_text(saving).text);
    g_string_append_printf(text, " on %s%s, measured without shading.",
                           after->software ? "the software driver " : "", after->device);
}

char *rl_timed_pair_text(const RlTimedPair *pair) {
    GString *text = g_string_new(NULL);
    add_saving_sentence(text, pair);
    const RlBuildTotals *before = &pair->builds[RL_BEFORE], *after = &pair->builds[RL_AFTER];
    if (!pair->sides[RL_AFTER]->software &&
        fabs(rl_saving(before->frame_ns, after->frame_ns)) >= least_build_change)
        g_string_append_printf(text, " The frame's builds go from %s to %s.",
                               rl_text_duration(before->frame_ns).text,
                               rl_text_duration(after->frame_ns).text);
    if (fabs(rl_saving(before->memory, after->memory)) >= RL_LEAST_NOISE)
        g_string_append_printf(text, " Its driver's structures go from %s to %s.",
                               rl_text_bytes(before->memory).text,
                               rl_text_bytes(after->memory).text);
    return g_string_free(text, FALSE);
}

static void add_measured(RlProperties *properties, const char *label, const char *value) {
    rl_properties_add_from(properties, label, value, RL_MEASURED);
}

static int by_time(const void *a, const void *b, void *times) {
    uint64_t first = ((const uint64_t *)times)[*(const uint32_t *)a];
    uint64_t second = ((const uint64_t *)times)[*(const uint32_t *)b];
    return (first < second) - (first > second);
}

/* Starts their section, and returns those to list: in order if all fit, else the slowest. */
static GArray *begin_dispatches(RlProperties *properties, const RlMeasurement *measurement,
                                uint32_t most) {
    GArray *listed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree uint64_t *times = g_new0(uint64_t, measurement->dispatch_count + 1);
    for (uint32_t i = 0; i < measurement->dispatch_count; i++)
        if (measurement->dispatches[i].rays) {
            times[i] = rl_traversal_time(measurement, i).time.time_ns;
            g_array_append_val(listed, i);
        }
    rl_properties_section(properties, listed->len > most ? "Slowest dispatches" : "Dispatches");
    if (listed->len > most) {
        g_array_sort_with_data(listed, by_time, times);
        g_array_set_size(listed, most);
    }
    return listed;
}

static RlProperty *add_dispatch(RlProperties *properties, const RlCapture *capture, uint32_t index,
                                const char *value) {
    char **markers = capture->dispatches[index].markers;
    g_autofree char *label = rl_numbered_name(
        "Dispatch", index, markers && *markers ? markers[g_strv_length(markers) - 1] : NULL);
    return rl_properties_add(properties, label, value);
}

static char *time_with_spread(const RlMeasurement *measurement, RlTime time) {
    return g_strconcat(time_text(measurement, time.time_ns).text,
                       isnan(time.spread) ? NULL : ", spread ", rl_text_percent(time.spread).text,
                       NULL);
}

static char *differing_text(const RlTraversalTime *traversal) {
    return g_strdup_printf("%s of %s", rl_text_count(traversal->disagreements).text,
                           rl_text_count(traversal->rays).text);
}

static void add_traversal(RlProperties *properties, const RlMeasurement *measurement) {
    RlTraversalTime all = rl_traversal_time(measurement, RL_NONE);
    rl_properties_section(properties, "Traversal");
    if (all.rays == 0) {
        rl_properties_add(properties, "Time", "unknown, as there is no ray to trace");
        return;
    }
    g_autofree char *time = time_with_spread(measurement, all.time);
    g_autofree char *differing = differing_text(&all);
    rl_properties_add_from(properties, "Time", time, RL_MEASURED)->tooltip =
        "The median of the rounds. The spread is their interquartile range over that.";
    rl_properties_add_from(properties, "Harness's share", rl_text_percent(all.harness_share).text,
                           RL_MEASURED)
        ->tooltip = harness_tooltip;
    rl_properties_add_from(properties, "Hits that differ", differing, RL_MEASURED)->tooltip =
        "Rays for which the driver found another hit than the replay in Raylens.";
}

RlProperties *rl_describe_measurement(const RlMeasurement *measurement, const RlCapture *capture,
                                      uint32_t most) {
    RlProperties *properties = rl_properties_new();
    add_traversal(properties, measurement);
    g_autoptr(GArray) listed = begin_dispatches(properties, measurement, most);
    for (guint i = 0; i < listed->len; i++) {
        uint32_t index = g_array_index(listed, uint32_t, i);
        RlTraversalTime own = rl_traversal_time(measurement, index);
        g_autofree char *time = time_with_spread(measurement, own.time);
        g_autofree char *hits = rl_text_counted(own.disagreements, "hit differs", "hits differ");
        g_autofree char *value =
            g_strconcat(time, ", harness ", rl_text_percent(own.harness_share).text,
                        own.disagreements ? ", " : NULL, hits, NULL);
        add_dispatch(properties, capture, index, value)->tooltip = harness_tooltip;
    }
    RlBuildTotals builds = rl_build_totals(measurement, capture);
    g_autofree char *label = rl_text_counted(builds.structures, "build", "builds, one by one");
    rl_properties_section(properties, "Structures");
    add_measured(properties, label, time_text(measurement, builds.build_ns).text);
    if (builds.frame_ns)
        add_measured(properties, "The frame's own builds",
                     time_text(measurement, builds.frame_ns).text);
    add_measured(properties, "Memory", rl_text_bytes(builds.memory).text);
    return properties;
}

static char *change_text(const RlMeasurement *after, RlTimeSaving saving) {
    if (isnan(saving.share))
        return g_strconcat(saving.before_ns ? time_text(after, saving.before_ns).text : "none",
                           " → ", saving.after_ns ? time_text(after, saving.after_ns).text : "none",
                           NULL);
    return g_strdup_printf("%s → %s, %s%s", rl_text_duration(saving.before_ns).text,
                           time_text(after, saving.after_ns).text,
                           rl_share_text(-saving.share).text,
                           isnan(saving.noise)   ? ", noise unknown"
                           : saving.within_noise ? ", within the noise"
                                                 : "");
}

static void add_sides(RlProperties *properties, const char *label, const char *before,
                      const char *after) {
    g_autofree char *value = g_strconcat(before, " → ", after, NULL);
    add_measured(properties, label, value);
}

static void add_both_traversals(RlProperties *properties, const RlTimedPair *pair) {
    RlTraversalTime before = rl_traversal_time(pair->sides[RL_BEFORE], RL_NONE);
    RlTraversalTime after = rl_traversal_time(pair->sides[RL_AFTER], RL_NONE);
    g_autofree char *time = change_text(pair->sides[RL_AFTER], pair->saving);
    rl_properties_section(properties, "Traversal");
    add_measured(properties, "Time", time);
    if (!before.rays || !after.rays)
        return;
    if (!isnan(after.time.spread))
        add_sides(properties, "Spread", rl_text_percent(before.time.spread).text,
                  rl_text_percent(after.time.spread).text);
    add_sides(properties, "Harness's share", rl_text_percent(before.harness_share).text,
              rl_text_percent(after.harness_share).text);
    g_autofree char *first = differing_text(&before), *second = differing_text(&after);
    add_sides(properties, "Hits that differ", first, second);
}

RlProperties *rl_describe_timed_pair(const RlTimedPair *pair, const RlCapture *capture,
                                     uint32_t most) {
    const RlMeasurement *after = pair->sides[RL_AFTER];
    RlProperties *properties = rl_properties_new();
    add_both_traversals(properties, pair);
    g_autoptr(GArray) listed = begin_dispatches(properties, after, most);
    for (guint i = 0; i < listed->len; i++) {
        uint32_t index = g_array_index(listed, uint32_t, i);
        g_autofree char *value = change_text(after, rl_timed_pair_saving(pair, index));
        add_dispatch(properties, capture, index, value);
    }
    const RlBuildTotals *old = &pair->builds[RL_BEFORE], *new = &pair->builds[RL_AFTER];
    rl_properties_section(properties, "Structures");
    add_sides(properties, "Builds, one by one", rl_text_duration(old->build_ns).text,
              time_text(after, new->build_ns).text);
    if (old->frame_ns || new->frame_ns)
        add_sides(properties, "The frame's own builds", rl_text_duration(old->frame_ns).text,
                  time_text(after, new->frame_ns).text);
    add_sides(properties, "Memory", rl_text_bytes(old->memory).text,
              rl_text_bytes(new->memory).text);
    return properties;
}

GPtrArray *rl_timed_pair_notes(const RlTimedPair *pair) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    for (RlSide side = 0; side < RL_SIDES; side++) {
        GPtrArray *own = pair->sides[side]->notes, *other = pair->sides[rl_other_side(side)]->notes;
        for (guint i = 0; i < own->len; i++)
            if (!g_ptr_array_find_with_equal_func(other, own->pdata[i], g_str_equal, NULL))
                g_ptr_array_add(notes, g_strconcat(side == RL_BEFORE ? "Before: " : "After: ",
                                                   own->pdata[i], NULL));
            else if (side == RL_BEFORE)
                g_ptr_array_add(notes, g_strdup(own->pdata[i]));
    }
    return notes;
}
