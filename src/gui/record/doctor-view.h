/* Says whether programs can be captured on this machine, and what is missing. It asks when it first
 * appears. */
#pragma once

#include <adwaita.h>

#define RL_TYPE_DOCTOR_VIEW (rl_doctor_view_get_type())
G_DECLARE_FINAL_TYPE(RlDoctorView, rl_doctor_view, RL, DOCTOR_VIEW, AdwBin)
