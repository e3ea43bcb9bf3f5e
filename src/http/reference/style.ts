export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --text: #1c2128; --faint: #57606a; --line: #d5dae0; --link: #0a58b8; --mark: #9a3c00; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --text: #e3e7ec; --faint: #a0a9b4; --line: #363d47; --link: #82b8ff; --mark: #f5ab72; }
}
body { max-width: 60rem; margin: 0 auto; padding: 1rem; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
code { font: 0.9em ui-monospace, Menlo, Consolas, monospace; }
a { color: var(--link); }
p { margin: 0.4rem 0; }
h2 { margin: 0; font-size: 1.3rem; }
h3 { margin: 1rem 0 0.3rem; font-size: 1rem; }
ul { margin: 0; padding: 0; list-style: none; }
section, nav { margin-top: 1.5rem; padding-top: 1rem; border-top: 2px solid var(--line); }
nav li { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); padding: 0.2rem 0; }
nav a { text-decoration: none; }
nav .method { display: inline-block; width: 4.6em; }
summary { padding: 0.2rem 0; cursor: pointer; }
small, nav span, .type, .form { color: var(--faint); }
.method { font-size: 0.8em; }
.name { font-weight: 700; }
.required { color: var(--mark); font-size: 0.8em; }
.fields > li { padding: 0.35rem 0; border-top: 1px solid var(--line); }
.fields p { margin: 0.1rem 0; }
.fields .fields { margin-top: 0.35rem; padding-left: 0.8rem; border-left: 2px solid var(--line); }
`;
