#include "analyze/frame/camera/up-axis.h"

#include "analyze/frame/camera/vector.h"

/* What the evidence must exceed for an axis other than Y, and for a negative one. */
#define Y_PREFERENCE 0.14F
#define LEAST_VERTICAL 0.3F
#define POSITIVE_PREFERENCE 0.2F

#define NO_ROLL 0.003F   /* Radians. */
#define NO_HEADING 0.02F /* A picture's top has less than this of the axis that it looks along. */

RlUpAxis rl_up_axis_of_geometry(const RlUpEvidence *evidence) {
    unsigned best = RL_UP_Y;
    float most = fmaxf(evidence->vertical[RL_UP_Y] + Y_PREFERENCE, LEAST_VERTICAL);
    for (unsigned axis = 0; axis < 3; axis++)
        if (evidence->vertical[axis] > most && !evidence->sheet[axis]) {
            most = evidence->vertical[axis];
            best = axis;
        }
    return (RlUpAxis)(evidence->rising[best] < -POSITIVE_PREFERENCE ? best + 3 : best);
}

typedef struct {
    RlUpAxis axis;
    bool level;
    float score;
} Candidate;

/* A camera that faces along an axis is level about two. Of those it prefers the one that needs less
 * pitch, that is positive, that it looks down along, and that the geometry stands on. */
static Candidate best_axis(const RlProjection *view, float sign, float precision,
                           const RlUpEvidence *evidence) {
    Candidate best = {.score = -INFINITY};
    for (RlUpAxis axis = 0; axis <= RL_UP_MINUS_Z; axis++) {
        unsigned k = axis % 3;
        float way = axis < RL_UP_MINUS_X ? 1 : -1;
        float upright = sign * way * view->up[k], roll = fabsf(view->right[k]);
        bool level = roll < NO_ROLL + 3 * precision && upright > NO_HEADING;
        float score = 2 * upright - 3 * roll + (level ? 1.0F : 0) + (way > 0 ? 0.5F : 0) -
                      0.25F * way * view->forward[k] + 1.2F * evidence->vertical[k];
        if (upright > -NO_HEADING && score > best.score)
            best = (Candidate){axis, level, score};
    }
    return best;
}

static float with_ground(Candidate candidate, const RlUpEvidence *evidence) {
    float rising = evidence->rising[candidate.axis % 3];
    return candidate.score +
           0.25F / POSITIVE_PREFERENCE * (candidate.axis < RL_UP_MINUS_X ? rising : -rising);
}

void rl_camera_find_up_axis(RlViewCamera *camera, float precision, bool may_be_inverted,
                            const RlUpEvidence *evidence) {
    RlProjection view = rl_projection(camera, NULL, 1, 1);
    Candidate best = best_axis(&view, 1, precision, evidence);
    Candidate inverted = best_axis(&view, -1, precision, evidence);
    if (may_be_inverted && with_ground(inverted, evidence) > with_ground(best, evidence)) {
        best = inverted;
        glm_vec3_negate(camera->up);
    }
    camera->up_axis = best.axis;
    if (best.level)
        rl_camera_set_up_axis(camera, best.axis);
}
