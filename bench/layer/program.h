/* The program that raylens-layer-cost times. Each frame rebuilds a TLAS and traces `side` by `side`
 * rays, with shaders that do nothing else, so the layer's share is as large as it gets. */
#pragma once

enum { FRAMES_IN_TURN = 10 };

/* Prints a line when it is ready. For each line that it then reads, it draws a turn of frames, and
 * prints a frame's wall time and processor time in milliseconds. */
void program_draw_turns(int side);

/* Captures a frame. Prints its wall time and processor time, the longest of the frames while the
 * capture is saved, and the time from the request to the file. */
void program_capture(int side);
