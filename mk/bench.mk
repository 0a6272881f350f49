# The benchmark, and the tests that can run for as long as you like. docs/performance.md gives the method.

PART := .
BENCH_FLAGS :=
FUZZ_TIME := 30s

.PHONY: bench fuzz

bench: tools provider ## Measure speed and memory; PART=Start runs one part
	cd tests/bench && go test -run '^$$' -bench '$(PART)' -benchtime 1x -timeout 2h $(BENCH_FLAGS)

fuzz: ## Run each fuzz target for FUZZ_TIME; `make test` runs only their seeds
	@git grep -o '^func Fuzz[A-Za-z0-9]*' -- 'terraform/*_test.go' | while IFS=': ' read -r file _ target; do \
		echo "Fuzzing $$target"; \
		go test -C "$$(dirname "$$file")" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME); \
	done
