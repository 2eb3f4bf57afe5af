PYTHON ?= python3
BIN := .venv/bin
TABIA := $(BIN)/tabia
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --quiet --numprocesses 2 --dist loadfile
EXTRAS := local,web,ray,openspiel,chess,dev
BENCHMARKS ?= startup sampling plan scale embedded extract report_page congkak_search intervals gates strict_gates findings ablate hunt \
	solvers openspiel_games chess_puzzles extract_agent decisions cover prompt_cache baseline first_run probabilities words judge record
FUZZED ?= replies decisions tabia kai game-arena mtga calls conversations langfuse langsmith otel inspect pgn puzzles
FUZZ_SECONDS ?= 600
STOCKFISH ?= /usr/games/stockfish

.NOTPARALLEL:
.PHONY: install eval test test-slow lint generate positions bench mutate fuzz

# $(call add,EXTRAS) adds to .venv and takes nothing away, so the targets work in any order.
define add
test -x $(BIN)/python || $(PYTHON) -m venv .venv
$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$(1)]'
endef

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(call add,$(EXTRAS))
	touch $@ .venv/with-local

.venv/with-%: pyproject.toml constraints.txt
	$(call add,$*)
	touch $@

eval: .venv/with-local
	$(TABIA) run evals/liars-dice.yaml

test: install
	$(PYTEST) -m 'not slow'

test-slow: install
	$(PYTEST) -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The JSON Schemas and the command reference.
generate: install
	$(BIN)/python tools/generate.py

# The shipped suites, from seeded matches between bots. The chess suite repeats only with Stockfish 15.1.
positions: install
	$(TABIA) play liars-dice --player cautious --player bluffer --games 100 --seed 1 --out matches/liars-dice
	$(TABIA) extract matches/liars-dice --from tabia --probe guaranteed-bid --per-label 10 --force --out positions/liars-dice/guaranteed-bids.yaml
	$(TABIA) extract matches/liars-dice --from tabia --probe guaranteed-bid --per-label 50 --force --out positions/liars-dice/guaranteed-bids-50.yaml
	$(TABIA) play congkak --player random --player random --games 300 --seed 1 --out matches/congkak
	$(TABIA) extract matches/congkak --from tabia --probe thrown-win --per-label 10 --force --out positions/congkak/thrown-wins.yaml
	$(BIN)/python -m tabia.games.magic > matches/combats.jsonl
	$(TABIA) extract matches/combats.jsonl --probe needed-block --per-label 20 --force --out positions/magic/needed-blocks.yaml
	$(TABIA) play 'openspiel:leduc_poker(suit_isomorphism=true)' --player random --player random --games 200 --seed 1 --out matches/leduc
	$(TABIA) extract matches/leduc --from tabia --probe blunder --per-label 12 --force --out positions/leduc/blunders.yaml
	$(TABIA) play chess --player greedy --player engine:100:$(STOCKFISH) --games 4 --seed 1 --out matches/chess
	$(TABIA) extract matches/chess --from tabia --probe blunder --engine $(STOCKFISH) --per-label 12 --force --out positions/chess/blunders.yaml

# Runs them all, and fails at the end if one failed. For some: make bench BENCHMARKS='startup scale'
# benchmarks/verdicts.py says what 77 means.
bench: install
	@failed= skipped=; for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python benchmarks/$$name.py; \
		case $$? in 0) ;; 77) skipped="$$skipped $$name";; *) failed="$$failed $$name";; esac; \
	done; \
	test -z "$$skipped" || echo "Skipped, wholly or in part:$$skipped"; \
	test -z "$$failed" || { echo "Failed:$$failed"; exit 1; }

# For some: make mutate PARTS='gates stats'
mutate: install .venv/with-mutate
	$(BIN)/python tools/mutate.py $(PARTS)

# atheris has wheels for few platforms, so it is no part of `make install`.
fuzz: install
	$(BIN)/python -m pip install --quiet atheris
	for name in $(FUZZED); do $(BIN)/python tools/fuzz.py $$name $(FUZZ_SECONDS) || exit 1; done
