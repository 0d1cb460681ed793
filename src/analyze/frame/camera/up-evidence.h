/* What a TLAS's geometry and instances say about which way is up. No graphics API says, so it is
 * judged from what scenes have in common: they spread sideways, have level floors with things on
 * them, and turn their instances about the vertical. */
#pragma once

#include "analyze/frame/analysis.h"

/* For each axis. Zero is no evidence. */
typedef struct {
    float vertical[3]; /* From 0 to 1: it is the vertical, in one direction or the other. */
    float rising[3];   /* From -1 to 1: if so, its positive direction is up. */
    bool sheet[3]; /* The scene is a sheet across it with nothing on one side: a floor or a wall. */
} RlUpEvidence;

/* The evidence of the TLASes that have been asked about. For one thread. */
typedef struct {
    const RlAnalysis *analysis;
    GHashTable *evidence;
} RlUpSurvey;

RlUpSurvey rl_up_survey(const RlAnalysis *analysis);
void rl_up_survey_clear(RlUpSurvey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlUpSurvey, rl_up_survey_clear)

/* It traces a few thousand rays, whatever the size of the TLAS. RL_NONE has no evidence. */
const RlUpEvidence *rl_up_evidence(RlUpSurvey *survey, uint32_t tlas);

/* Adds that a camera has the ground below it, and nearer than what is above. */
void rl_up_evidence_add_eye(RlUpEvidence *evidence, const RlAnalysis *analysis, uint32_t tlas,
                            const float eye[3]);
