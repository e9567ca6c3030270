// The exponential function. Unlike the platforms' own, it gives the same bits everywhere.
#pragma once

// Returns e to the power x, to within a few units of the last place.
double exponential(double x);

// Returns the mean of exponential(-t) for t from 0 to x, which is (1 - exponential(-x)) / x. It
// stays accurate as x nears 0, where it is 1.
double exponential_mean_decay(double x);
