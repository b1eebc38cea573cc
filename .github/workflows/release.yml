name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers
      - run: scripts/check-install

  build:
    strategy:
      matrix:
        include:
          # The oldest Linux on offer, so that the binary runs on newer ones.
          - { runner: ubuntu-24.04, name: linux-x86_64 }
          - { runner: macos-latest, name: macos-arm64 }
          - { runner: windows-latest, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: cargo build --release --locked
        env:
          # So that it runs without Visual C++'s redistributable.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - name: Pack
        env:
          NAME: emberkit-${{ matrix.name }}
          PROGRAM: target/release/emberkit${{ matrix.suffix }}
        run: |
          "$PROGRAM" --version
          mkdir "$NAME" packed
          cp "$PROGRAM" README.md LICENSE-MIT LICENSE-APACHE "$NAME"
          cp -r docs ARCHITECTURE.md CHANGELOG.md "$NAME"
          scripts/notices > "$NAME/THIRD-PARTY-NOTICES.txt"
          if [ "$RUNNER_OS" = Windows ]; then
            # For double-clicking, and for dropping files on.
            printf '@"%%~dp0emberkit.exe" view %%* || pause\r\n' > "$NAME/viewer.cmd"
            7z a "packed/$NAME.zip" "$NAME"
          else
            tar czf "packed/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: packed

  publish:
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "$NOTES" ./emberkit-*
        env:
          NOTES: >-
            CHANGELOG.md in each archive says what is new. The macOS program is not notarised, so Gatekeeper blocks it until you run
            `xattr -d com.apple.quarantine emberkit`.
          GH_TOKEN: ${{ github.token }}
