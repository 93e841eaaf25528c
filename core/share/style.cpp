#include "core/share/assets.h"

namespace warpglass::share {

// The colours are those of the IDE's two themes. `flipped` is the reader's choice against the system's.
const char* const page_style = R"css(
html { --light: initial; --dark: ; color-scheme: light; }
html.flipped { --light: ; --dark: initial; color-scheme: dark; }
@media (prefers-color-scheme: dark) {
  html { --light: ; --dark: initial; color-scheme: dark; }
  html.flipped { --light: initial; --dark: ; color-scheme: light; }
}
html {
  --window: var(--light, #f4f5f8) var(--dark, #15171c);
  --surface: var(--light, #ffffff) var(--dark, #1c1f26);
  --raised: var(--light, #f2f4f8) var(--dark, #252932);
  --border: var(--light, #dadee6) var(--dark, #343945);
  --text: var(--light, #1d2330) var(--dark, #dfe3eb);
  --muted: var(--light, #596274) var(--dark, #9fa8b9);
  --faint: var(--light, #8a92a3) var(--dark, #6f788a);
  --accent: var(--light, #1f5fd6) var(--dark, #74a9ff);
  --accent-soft: var(--light, #e1ebfe) var(--dark, #243654);
  --good: var(--light, #12703f) var(--dark, #5fd098);
  --good-soft: var(--light, #e0f5e9) var(--dark, #19352a);
  --warning: var(--light, #8a5700) var(--dark, #f0bb5a);
  --warning-soft: var(--light, #fff3d6) var(--dark, #3a301b);
  --error: var(--light, #c0262f) var(--dark, #ff8b8b);
  --error-soft: var(--light, #fde9e9) var(--dark, #422329);
  --keyword: var(--light, #8a2fc2) var(--dark, #cb9cf7);
  --string: var(--light, #237032) var(--dark, #9bd38a);
  --number: var(--light, #a8480a) var(--dark, #f3ab74);
  --engine: var(--light, #8fa3bf) var(--dark, #55657e);
  --mono: "JetBrains Mono", ui-monospace, Menlo, Consolas, monospace;
  scroll-padding-top: 64px;
  scrollbar-color: var(--faint) transparent;
}
* { box-sizing: border-box; scrollbar-width: thin; }
body { margin: 0; background: var(--window); color: var(--text); font: 14px/1.5 Inter, system-ui, sans-serif; }
header { position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; gap: 4px 12px; align-items: center;
  padding: 10px 20px; background: var(--surface); border-bottom: 1px solid var(--border); }
h1 { margin: 0; font: 700 18px var(--mono); overflow-wrap: anywhere; }
h2 { display: flex; justify-content: space-between; align-items: center; margin: 0 0 10px; font-size: 15px;
  overflow-wrap: anywhere; }
h3 { margin: 16px 0 6px; font-size: 14px; }
h3 span { font-weight: 400; }
p { margin: 2px 0; overflow-wrap: anywhere; }
nav { display: flex; flex-wrap: wrap; gap: 0 18px; margin: 0 8px 0 auto; }
a { color: var(--muted); text-decoration: none; }
a:hover { color: var(--accent); }
button, select { min-width: 30px; max-width: 45vw; padding: 4px 10px; font: 400 13px Inter, system-ui, sans-serif;
  color: var(--text); background: var(--surface); border: 1px solid var(--border); border-radius: 6px; cursor: pointer; }
button:hover, select:hover { border-color: var(--accent); }
main { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); gap: 16px; align-items: start;
  max-width: 1800px; margin: auto; padding: 16px 20px; }
.parts { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; }
section { padding: 14px 16px; background: var(--surface); border: 1px solid var(--border); border-radius: 10px; }
#source { position: sticky; top: 64px; display: flex; flex-direction: column; max-height: calc(100vh - 80px); }
code, .mono, .listing, .chip, .line, .command, td { font: 12.5px/1.55 var(--mono); font-variant-ligatures: none; }
.listing { position: relative; display: grid; grid-template-columns: minmax(max-content, 1fr); margin: 0 -16px;
  overflow: auto; white-space: pre; tab-size: 4; }
.listing.cuda { max-height: 75vh; }
.listing > div { min-height: 1.55em; padding-right: 16px; border-left: 3px solid transparent; }
.listing > div::before { content: attr(data-line); display: inline-block; width: 48px; padding-right: 12px;
  box-sizing: border-box; text-align: right; color: var(--faint); }
.listing > .has-error { background: var(--error-soft); }
.listing > .has-warning { background: var(--warning-soft); }
[data-line] { cursor: pointer; }
[data-line].chosen { background: var(--accent-soft); border-left-color: var(--accent); }
.comment { color: var(--muted); } .string { color: var(--string); } .keyword { color: var(--keyword); }
.number { color: var(--number); } .call { color: var(--accent); }
.card { position: relative; margin: 0 -16px; padding: 7px 16px 7px 48px; font-size: 13px;
  border-top: 1px solid var(--border); border-left: 3px solid transparent; }
.card:last-child { margin-bottom: -8px; }
.line { position: absolute; left: 0; top: 9px; width: 36px; text-align: right; color: var(--faint); }
.muted, #summary, dt, caption, th { color: var(--muted); }
.good { color: var(--good); } .warning { color: var(--warning); } .error { color: var(--error); }
.note { color: var(--accent); }
.chips { display: flex; flex-wrap: wrap; gap: 4px; }
#source .chips { flex: none; max-height: 20vh; margin-top: 12px; overflow: auto; }
.chip { padding: 1px 8px; font-size: 11.5px; background: var(--raised); border-radius: 10px; overflow-wrap: anywhere; }
p .chip { margin-left: 8px; }
.chip.accent { color: var(--accent); background: var(--accent-soft); }
.chip.warning { background: var(--warning-soft); }
.command { flex: none; margin: 8px 0 0; color: var(--muted); font-size: 11.5px; white-space: pre-wrap;
  overflow-wrap: anywhere; user-select: all; }
.controls { display: flex; gap: 6px; margin-bottom: 6px; }
#zoom-out { margin-left: auto; }
#summary { font-size: 13px; }
#frame { max-height: 75vh; margin: 6px 0; overflow: auto; }
#picture { display: block; cursor: crosshair; outline-offset: -2px; }
#legend { display: flex; flex-wrap: wrap; gap: 2px 10px; font: 11px var(--mono); color: var(--muted); }
#legend i { display: inline-block; width: 10px; height: 10px; margin-right: 4px; border-radius: 2px; }
#tip { position: fixed; z-index: 3; padding: 6px 10px; font-size: 12.5px; white-space: pre; pointer-events: none;
  background: var(--surface); border: 1px solid var(--border); border-radius: 6px; box-shadow: 0 4px 16px #0003; }
#tip::first-line { font: 700 12.5px/1.6 var(--mono); }
.verdict { padding: 10px 14px; border-radius: 8px; }
.verdict p { color: var(--muted); font-size: 13px; }
.verdict.good { background: var(--good-soft); } .verdict.warning { background: var(--warning-soft); }
.verdict.error { background: var(--error-soft); }
.figures { display: flex; flex-wrap: wrap; gap: 8px 32px; margin: 10px 0; }
dt { font-size: 12px; } dd { margin: 0; font-size: 16px; font-weight: 600; }
#results { overflow-x: auto; }
table { border-collapse: collapse; }
caption, th { font-size: 12px; font-weight: 400; text-align: right; }
caption { text-align: left; }
td, th { padding: 1px 0 1px 14px; text-align: right; }
td:first-child { padding-left: 0; }
.damage { display: flex; gap: 32px; align-items: start; }
.damage svg { flex: none; width: 192px; height: 192px; fill: var(--error); background: var(--raised);
  shape-rendering: crispEdges; }
@media (max-width: 1000px), print {
  main { grid-template-columns: minmax(0, 1fr); padding: 10px; }
  header, #source { position: static; }
}
@media print { #source, .listing.cuda, #frame { max-height: none; } nav, button { display: none; } }
)css";

}  // namespace warpglass::share
