/* global applyTheme, offerThemes, startTables, startTests, startSource, startBlueprint */
/* global startCalls */

applyTheme();

addEventListener('DOMContentLoaded', () => {
  offerThemes();
  startTables();
  const starters = {
    tests: startTests,
    source: startSource,
    blueprint: startBlueprint,
    calls: startCalls,
  };
  for (const [id, start] of Object.entries(starters)) {
    const page = document.getElementById(id);
    if (page) {
      start(page);
    }
  }
});
