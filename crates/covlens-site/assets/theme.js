/* global one, recall, remember */
/* exported applyTheme, offerThemes */

/** Runs before the page is drawn, so that it never flashes in the other theme. */
function applyTheme() {
  const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  document.documentElement.dataset.theme = recall('theme') ?? preferred;
}

function offerThemes() {
  const settings = document.documentElement.dataset;
  const button = one(document, '#theme');
  const showState = () => button.setAttribute('aria-pressed', String(settings.theme === 'dark'));
  showState();
  button.addEventListener('click', () => {
    settings.theme = settings.theme === 'dark' ? 'light' : 'dark';
    remember('theme', settings.theme);
    showState();
  });
}
