//! Tells the user's own code from the standard library, the runtime and third-party packages.

#[rustfmt::skip]
const LIBRARY_PATHS: &[&str] = &[
    "site-packages/", "dist-packages/", "/lib/python", "python.framework/", "node_modules/", "/.vite/", "/chunk-", "react-dom",
    ".min.js", "/vendor", "webpack/", "-extension:", "/_next/static/chunks/", "runtime-core", "zone.js", "polyfills", "/rustc/",
    "/.cargo/", "/cargo/registry/", "/.rustup/", "/rustlib/", "/pkg/mod/", "/libexec/", "/go/src/runtime/", "/usr/local/go/",
    "/hostedtoolcache/", "/golang.org/", "/gems/", "/lib/ruby/", "/.rbenv/", "/.rvm/", "/usr/include/", "/usr/lib/", "/usr/local/lib/",
    "/usr/local/include/", "/usr/local/bin/", "/usr/share/", "/opt/homebrew/", "/include/c++/", "/xcode.app/", "/commandlinetools/",
    "/library/frameworks/", "libsanitizer/", "compiler-rt/", "/sysdeps/", "/csu/", "/nptl/", "/stdlib/", "vg_replace", "/pods/",
    "/checkouts/", "/.pyenv/", "/.venv/", "/venv/", "/.nvm/", "/third_party/", "/storage/framework/", "/go/sdk/", "/sdk/go1",
];
#[rustfmt::skip]
const LIBRARY_STARTS: &[&str] = &["<", "node:", "internal/", "/_/", "Swift/", "_Concurrency/", "Foundation/", "SwiftUI", "vendor/", "library/", "ext:", "bun:"];

#[rustfmt::skip]
const LIBRARY_PACKAGES: &[&str] = &[
    "java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.", "groovy.", "android.", "androidx.",
    "com.android.", "dalvik.", "libcore.", "com.google.", "org.springframework.", "org.apache.", "org.hibernate.", "org.junit.", "junit.",
    "org.opentest4j.", "org.assertj.", "org.hamcrest.", "org.mockito.", "org.testng.", "org.gradle.", "worker.org.", "org.eclipse.",
    "org.jetbrains.", "org.codehaus.", "org.glassfish.", "org.jboss.", "org.postgresql.", "org.h2.", "org.sqlite.", "org.mariadb.",
    "org.mybatis.", "org.flywaydb.", "org.slf4j.", "org.yaml.", "org.json.", "org.aspectj.", "org.jooq.", "org.koin.", "org.redisson.",
    "com.fasterxml.", "tools.jackson.", "com.zaxxer.", "com.mysql.", "com.mongodb.", "com.microsoft.", "com.amazonaws.", "com.alibaba.",
    "com.baomidou.", "com.intellij.", "com.squareup.", "com.bumptech.", "software.amazon.", "io.netty.", "io.ktor.", "io.grpc.",
    "io.micrometer.", "io.quarkus.", "io.vertx.", "io.undertow.", "io.lettuce.", "io.reactivex.", "io.jsonwebtoken.", "reactor.",
    "okhttp3.", "okio.", "retrofit2.", "feign.", "dagger.", "redis.clients.", "oracle.", "ch.qos.", "net.bytebuddy.", "cn.hutool.",
    "liquibase.", "akka.", "System.", "Microsoft.", "Newtonsoft.", "Npgsql.", "Xunit.", "NUnit.", "Dapper.",
];

/// `line` is the whole line that the frame stands on.
pub(super) fn is_own(file: &str, symbol: &str, line: &str) -> bool {
    let path = file.replace('\\', "/").to_ascii_lowercase();
    // Logback adds the jar: a released one is a dependency.
    let in_released_jar = line.split_once(".jar").is_some_and(|(before, _)| {
        let jar = before.rsplit('[').next().unwrap_or_default();
        jar.ends_with(|c: char| c.is_ascii_digit()) && jar.contains('-')
    });
    // Rails shortens a gem's path to `name (1.2) lib/…`.
    let in_gem = file.contains(") ");
    !(in_released_jar
        || in_gem
        || LIBRARY_PATHS.iter().any(|part| path.contains(part))
        || !path.ends_with(".go") && LIBRARY_STARTS.iter().any(|start| file.starts_with(start))
        || is_in_apple_library(line)
        || LIBRARY_PACKAGES.iter().any(|start| symbol.starts_with(start))
        || is_go_standard_library(&path))
}

/// A crash report names the binary after the frame's number.
fn is_in_apple_library(line: &str) -> bool {
    let binary =
        line.split_once("0x").and_then(|(before, _)| before.split_whitespace().next_back()).unwrap_or_default();
    binary.starts_with("lib") && binary.ends_with(".dylib")
        || [
            "Core",
            "UIKit",
            "AppKit",
            "Foundation",
            "SwiftUI",
            "QuartzCore",
            "GraphicsServices",
            "dyld",
            "XCTest",
            "Combine",
        ]
        .iter()
        .any(|start| binary.starts_with(start))
}

/// Go may be installed anywhere, but its packages always lie under `src`.
fn is_go_standard_library(path: &str) -> bool {
    let packages = "runtime reflect sync testing strings strconv bytes sort slices maps fmt os io bufio time context regexp net encoding database math text html syscall";
    let package = path
        .rsplit_once("/src/")
        .filter(|(root, _)| root.contains("go"))
        .map_or(path, |(_, rest)| rest)
        .split_once('/')
        .map(|(package, _)| package)
        .filter(|package| *package != "database" || path.contains("database/sql/"));
    path.ends_with(".go") && package.is_some_and(|package| packages.split(' ').any(|known| known == package))
}
