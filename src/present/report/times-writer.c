#include "present/report/times-writer.h"

#include "present/describe/times.h"
#include "present/report/summary-writer.h"

static void write_unless_zero(RlJson *json, const char *key, uint64_t value) {
    rl_json_figure(json, key, (RlFigure){value, value ? RL_MEASURED : RL_UNKNOWN});
}

static void write_traversal(RlJson *json, const RlTraversalTime *traversal) {
    rl_json_integer(json, "rays", traversal->rays);
    rl_json_integer(json, "left_out_rays", traversal->left_out);
    rl_json_integer(json, "disagreements", traversal->disagreements);
    write_unless_zero(json, "time_ns", traversal->time.time_ns);
    rl_json_real(json, "spread", traversal->time.spread);
    write_unless_zero(json, "harness_ns", traversal->harness_ns);
    rl_json_real(json, "harness_share", traversal->harness_share);
}

static void write_saving(RlJson *json, RlTimeSaving saving) {
    write_unless_zero(json, "against_time_ns", saving.before_ns);
    rl_json_real(json, "saving", saving.share);
    rl_json_real(json, "noise", saving.noise);
    if (isnan(saving.noise))
        rl_json_null(json, "within_noise");
    else
        rl_json_bool(json, "within_noise", saving.within_noise);
}

static const RlTimeSaving no_saving = {.share = NAN, .noise = NAN};

static void write_dispatches(RlJson *json, const RlTimesReport *report) {
    const RlMeasurement *measurement = report->measurement;
    rl_json_begin_array(json, "dispatches");
    for (uint32_t i = 0; i < measurement->dispatch_count; i++) {
        if (!measurement->dispatches[i].chosen)
            continue;
        g_autofree char *marker = rl_dispatch_marker(&report->capture->dispatches[i]);
        RlTraversalTime traversal = rl_traversal_time(measurement, i);
        rl_json_begin_line_object(json, NULL);
        rl_json_integer(json, "index", i);
        rl_json_string(json, "marker", marker);
        write_traversal(json, &traversal);
        rl_json_float(json, "loop_correlation", measurement->dispatches[i].correlation);
        rl_json_index(json, "against_index", report->pair ? report->pair->partners[i] : RL_NONE);
        write_saving(json, report->pair ? rl_timed_pair_saving(report->pair, i) : no_saving);
        rl_json_end_object(json);
    }
    rl_json_end_array(json);
}

static void write_build_totals(RlJson *json, const char *key, RlBuildTotals totals) {
    rl_json_begin_line_object(json, key);
    rl_json_integer(json, "structures", totals.structures);
    rl_json_integer(json, "time_ns", totals.build_ns);
    rl_json_integer(json, "frame_time_ns", totals.frame_ns);
    rl_json_integer(json, "memory", totals.memory);
    rl_json_end_object(json);
}

static void write_structures(RlJson *json, const RlTimesReport *report) {
    const RlVector *builds = &report->measurement->builds;
    rl_json_begin_array(json, "structures");
    for (size_t i = 0; i < builds->count; i++) {
        const RlBuildTimes *build = (const RlBuildTimes *)builds->items + i;
        rl_json_begin_line_object(json, NULL);
        rl_json_string(json, "type", build->target.is_blas ? "BLAS" : "TLAS");
        rl_json_integer(json, "index", build->target.index);
        rl_json_string(json, "name", rl_capture_structure(report->capture, build->target)->name);
        write_unless_zero(json, "build_ns", build->build_ns);
        write_unless_zero(json, "update_ns", build->update_ns);
        rl_json_integer(json, "size", build->size);
        write_unless_zero(json, "compacted_size", build->compacted_size);
        rl_json_bool(json, "compacted", build->compacted);
        rl_json_end_object(json);
    }
    rl_json_end_array(json);
}

static void write_fixes(RlJson *json, const RlTimesReport *report) {
    rl_json_begin_array(json, "fixes");
    for (guint i = 0; i < report->fixes->len; i++) {
        const RlFinding *finding = report->advice->findings->pdata[i];
        const RlTimedPair *pair = report->fixes->pdata[i];
        if (!pair)
            continue;
        RlTraversalTime traversal = rl_traversal_time(pair->sides[RL_AFTER], RL_NONE);
        rl_json_begin_object(json, NULL);
        rl_json_integer(json, "finding", i);
        rl_json_string(json, "rule", finding->rule);
        rl_json_string(json, "severity", rl_severity_name(finding->severity));
        rl_json_real(json, "loop_saving", finding->saving);
        rl_json_real(json, "wave_saving", finding->wave_saving);
        write_traversal(json, &traversal);
        write_saving(json, pair->saving);
        write_build_totals(json, "builds", pair->builds[RL_AFTER]);
        write_build_totals(json, "against_builds", pair->builds[RL_BEFORE]);
        rl_json_end_object(json);
    }
    rl_json_end_array(json);
}

static GPtrArray *notes_of(const RlTimesReport *report) {
    return report->pair ? rl_timed_pair_notes(report->pair)
                        : g_ptr_array_ref(report->measurement->notes);
}

void rl_times_write_json(const RlTimesReport *report, RlJson *json, const char *key) {
    const RlMeasurement *measurement = report->measurement;
    if (!measurement) {
        rl_json_null(json, key);
        return;
    }
    rl_json_begin_object(json, key);
    rl_json_begin_line_object(json, "device");
    rl_json_string(json, "name", measurement->device);
    rl_json_string(json, "driver", measurement->driver);
    rl_json_bool(json, "software", measurement->software);
    rl_json_end_object(json);
    g_autofree char *basis = rl_measurement_basis(measurement);
    rl_json_string(json, "basis", basis);
    rl_json_integer(json, "rounds", measurement->rounds);
    RlTraversalTime all = rl_traversal_time(measurement, RL_NONE);
    write_traversal(json, &all);
    write_saving(json, report->pair ? report->pair->saving : no_saving);
    write_dispatches(json, report);
    write_build_totals(json, "builds", rl_build_totals(measurement, report->capture));
    if (report->pair)
        write_build_totals(json, "against_builds", report->pair->builds[RL_BEFORE]);
    else
        rl_json_null(json, "against_builds");
    write_structures(json, report);
    if (report->fixes)
        write_fixes(json, report);
    g_autoptr(GPtrArray) notes = notes_of(report);
    rl_json_strings(json, "notes", notes, notes->len);
    rl_json_end_object(json);
}

/* Takes `text`, which may be NULL. */
static void write_line(FILE *stream, const char *prefix, char *text) {
    g_autofree char *printable = rl_text_printable(text);
    if (text)
        fprintf(stream, "%s%s\n", prefix, printable);
    g_free(text);
}

static void write_fixes_text(const RlTimesReport *report, FILE *stream) {
    bool any = false, whole_frame = true;
    for (uint32_t i = 0; i < report->measurement->dispatch_count; i++)
        whole_frame &= report->measurement->dispatches[i].chosen;
    const char *ending = whole_frame ? "." : ". That is for the whole frame, not this dispatch.";
    for (guint i = 0; i < report->fixes->len; i++) {
        const RlFinding *finding = report->advice->findings->pdata[i];
        if (!report->fixes->pdata[i])
            continue;
        any = true;
        fprintf(stream, "\n%u. %s: %s [%s]\n", i, rl_severity_name(finding->severity),
                finding->title, finding->rule);
        write_line(stream, "   ", rl_timed_pair_text(report->fixes->pdata[i]));
        g_autofree char *promise = finding->edits->len ? rl_finding_saving_text(finding) : NULL;
        write_line(stream, "   ", promise ? g_strconcat(promise, ending, NULL) : NULL);
    }
    if (!any)
        fputs("\nNo finding has a fix to time.\n", stream);
    else if (report->advice->sampled_views)
        write_line(stream, "\n", g_strdup(report->advice->basis));
}

void rl_times_write_text(const RlTimesReport *report, FILE *stream) {
    const RlTimedPair *pair = report->pair;
    if (pair)
        write_line(stream, "", rl_timed_pair_text(pair));
    write_line(stream, "", rl_measurement_basis(report->measurement));
    fputc('\n', stream);
    g_autoptr(RlProperties) properties =
        pair ? rl_describe_timed_pair(pair, report->capture, RL_NONE)
             : rl_describe_measurement(report->measurement, report->capture, RL_NONE);
    rl_properties_write_text(properties, 0, stream);
    g_autoptr(GPtrArray) notes = notes_of(report);
    for (guint i = 0; i < notes->len; i++)
        write_line(stream, i ? "  " : "Notes\n  ", g_strdup(notes->pdata[i]));
    if (report->fixes)
        write_fixes_text(report, stream);
}
