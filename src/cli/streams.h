/* Standard input, output and error, when they are closed or cannot take what is written. */
#pragma once

/* Call it first. However the program then exits, output that was lost makes that a failure. */
void rl_streams_guard(void);
