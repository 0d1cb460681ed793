/* A launch's rays and one ray's steps in the 3D view, whose viewed structure must be ready. `step`
 * is a position in the inspection's steps, or RL_NONE. */
#pragma once

#include "gui/rays/inspection.h"
#include "gui/viewer/scene-view.h"

RlLegend rl_ray_legend(void);
void rl_draw_inspection(RlSceneView *view, const RlInspection *inspection, uint32_t step);

/* Looks at the chosen ray from its side, since from where it starts it is only a dot. */
void rl_frame_ray(RlSceneView *view, const RlInspection *inspection);
void rl_frame_step(RlSceneView *view, const RlInspection *inspection, uint32_t step);
