/* The Summary and System information, as `info` prints them. */
#pragma once

#include "analyze/frame/camera/first-view.h"
#include "present/describe/properties.h"

#include <stdio.h>

void rl_summary_write_json(const RlSummary *summary, const RlFirstView *view, FILE *stream);
void rl_summary_write_text(const RlSummary *summary, FILE *stream);

/* Labels and values in two columns, under their sections' titles. */
void rl_properties_write_text(const RlProperties *properties, int indent, FILE *stream);
