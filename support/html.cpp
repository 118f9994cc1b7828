#include "support/html.h"

#include <fmt/core.h>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kStyles = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1f2328; --faint: #59636e;
  --line: #d1d9e0; --accent: #0969da; --warm: #bc4c00; }
@media (prefers-color-scheme: dark) { :root { --paper: #0d1117; --ink: #e6edf3; --faint: #9198a1;
  --line: #3d444d; --accent: #4493f8; --warm: #f0883e; } }
body { background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--line); }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--line); text-align: left; }
code { font: 90% ui-monospace, monospace; overflow-wrap: anywhere; }
svg { max-width: 100%; height: auto; }
svg text { fill: var(--ink); font-size: 13px; }
)";

}  // namespace

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped +=
        contains(std::string_view("&<>\"'"), c) ? fmt::format("&#{};", int(c)) : std::string(1, c);
  }
  return escaped;
}

std::string escapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : oneLine(text)) {
    if (contains(std::string_view("\\`*_[]<>|&~#$"), c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string htmlPage(std::string_view title, std::string_view body, std::string_view styles) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}{}</style>
</head>
<body>
{}</body>
</html>
)",
                     escapeHtml(title), kStyles, styles, body);
}

}  // namespace rehome
