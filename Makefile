# `make help` lists the targets.

PKGS ?= ./...
FUZZ_RUNS ?= 100000

# Every target shares these flags, and so one build of ImGui's bindings.
export CGO_CPPFLAGS := $(shell scripts/cgo-flags.sh)

TIMEOUT := 30m
# One of each system and of each processor, as every target compiles the standard library again.
CROSS_TARGETS := windows/amd64 darwin/arm64 linux/arm64

.NOTPARALLEL:
.PHONY: run build install quick test tools vet lint lint-adapters no-window cross unit race test-godot4 test-windows fuzz dist bench screenshots help

build: ## Build bin/inspector
	go build -o bin/ ./cmd/inspector

run: build ## Open the window on the demo
	bin/inspector

install: ## Install the inspector where go install puts programs
	go install ./cmd/inspector

# These start engines or a browser, or build programs.
SLOW := /adapters$$|/examples|/hitstop$$|/bugtest$$|/gui|/bench|/xtest$$

quick: ## Vet and test what needs no cgo and no engine, in about a minute
	CGO_ENABLED=0 go vet ./...
	CGO_ENABLED=0 go test -short $$(CGO_ENABLED=0 go list ./... | grep -Ev '$(SLOW)')

test: tools vet lint lint-adapters no-window cross unit race ## Run every check

tools: ## Install what the window, arm64 and engine tests need, or print how to
	@scripts/system-packages.sh

vet: ## Run go vet on PKGS
	go vet $(PKGS)

lint: ## Run the pinned golangci-lint on PKGS
	scripts/golangci-lint.sh run $(PKGS)

lint-adapters: ## Lint and type-check the adapters and their example games
	scripts/lint-adapters.sh

no-window: ## Check that everything builds without cgo
	CGO_ENABLED=0 go build ./...

cross: ## Build the inspector, without its window, for other systems
	@set -e; for target in $(CROSS_TARGETS); do \
		echo "building for $$target"; \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build -o bin/$${target%/*}-$${target#*/}/ ./cmd/inspector; \
	done

unit: ## Run the tests of PKGS
	go test -timeout $(TIMEOUT) $(PKGS)

race: ## Run the race detector on those of PKGS that start goroutines
	scripts/race.sh $(TIMEOUT) $(PKGS)

test-godot4: tools ## Run the adapters' tests on Godot 4: that in HITSTOP_GODOT4, or else its web template
	godot=$${HITSTOP_GODOT4:-$$(scripts/godot4-web.sh)} && HITSTOP_GODOT4=$$godot go test -timeout $(TIMEOUT) ./adapters -run /godot4

test-windows: tools ## Run the commands, the link and the window under Wine
	@scripts/system-packages.sh windows
	scripts/test-windows.sh $(TIMEOUT)

fuzz: ## Run each fuzz target in PKGS on FUZZ_RUNS random inputs; the tests run a seeded pass
	scripts/fuzz.sh $(FUZZ_RUNS) $(PKGS)

dist: ## Pack archives for this system and for Windows under dist/, with checksums
	@scripts/system-packages.sh windows
	scripts/dist.sh

bench: ## Measure the figures that the docs quote
	go run ./internal/testkit/bench/report
	go test -timeout $(TIMEOUT) -p 1 ./inspector/internal/hunt ./inspector/internal/cli -run '^$$' -bench Hunt -benchtime 1x

screenshots: tools ## Retake the pictures in the docs
	go test -timeout $(TIMEOUT) ./inspector/internal/gui/e2e -run TestScreenshots -update

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile
