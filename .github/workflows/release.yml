name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  dmg:
    needs: ci
    runs-on: macos-15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@1.95.0
      - name: The tag must match the version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid -p offhand | sed 's/.*[#@]//')"
      - name: Package, signing and notarising if the secrets exist
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          # The bundler takes an empty variable for one that is set. "-" signs ad hoc.
          for name in "${!APPLE_@}"; do
            [ -n "${!name}" ] || unset "$name"
          done
          APPLE_SIGNING_IDENTITY="${APPLE_SIGNING_IDENTITY:--}" cargo xtask package
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" target/release/bundle/dmg/*.dmg --notes-file docs/changelog.md
