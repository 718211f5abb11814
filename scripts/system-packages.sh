#!/usr/bin/env bash
# Installs what the window, arm64 and engine tests need, when run as root on
# Debian or a relative. Otherwise it prints the install line, and the tests
# that lack their tools skip themselves, or fail under CI=true.
# With the argument "windows", it is what building for Windows and Wine need.
set -euo pipefail

packages=(
	xvfb xdotool qemu-user
	libgl1 libgl1-mesa-dri libglx-mesa0
	libx11-6 libxcursor1 libxext6 libxi6 libxinerama1 libxrandr2 libxrender1
	love lua-check godot3-server godot3-runner mrrescue whichwayisup
	chromium python3-pygame python3-pgzero python3-venv flake8 mypy g++ libbox2d-dev cppcheck
)

tools=(Xvfb xdotool qemu-aarch64)
if [[ ${1:-} == windows ]]; then
	packages=(wine wine64 g++-mingw-w64-x86-64-win32 zip)
	tools=(wine x86_64-w64-mingw32-g++ zip)
fi

if [[ $(uname -s) != Linux ]]; then
	echo "The window tests and the arm64 tests run only on Linux, and will be skipped."
	exit 0
fi

missing=()
if command -v dpkg-query >/dev/null; then
	for package in "${packages[@]}"; do
		status=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null || true)
		grep -qx installed <<<"$status" || missing+=("$package")
	done
else
	for tool in "${tools[@]}"; do
		command -v "$tool" >/dev/null || missing=("${packages[@]}")
	done
fi
((${#missing[@]})) || exit 0

if ((EUID == 0)) && command -v apt-get >/dev/null; then
	export DEBIAN_FRONTEND=noninteractive
	# One unreachable source fails the update, yet the others may have all that is needed.
	apt-get update -qq || true
	apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
else
	echo "Tests that lack their tools will be skipped (under CI=true they fail). On Debian or Ubuntu:"
	echo "  sudo apt-get install ${missing[*]}"
fi
