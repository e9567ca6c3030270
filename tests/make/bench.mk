# The benchmark's rules lie beside its sources.
-include tests/bench/bench.mk
