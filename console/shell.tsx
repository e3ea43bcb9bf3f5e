import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Scope } from '../src/domain/access.js';
import { AuditPage } from './pages/audit/page.js';
import { TracesPage } from './pages/audit/traces.js';
import { BulkDeletionPage } from './pages/bulk-deletion.js';
import { HealthPage } from './pages/health/page.js';
import { HoldsPage } from './pages/holds.js';
import { OverviewPage } from './pages/overview.js';
import { PeoplePage } from './pages/people/page.js';
import { RecallPage } from './pages/recall/page.js';
import { RequestsPage } from './pages/requests/page.js';
import { ReviewPage } from './pages/review/page.js';
import { UnlearnPage } from './pages/unlearn.js';
import { Notice } from './parts/display.js';
import { useSession } from './session.js';

interface Page {
  path: string;
  title: string;
  /** Any one of these scopes opens the page. */
  scopes?: Scope[];
  /** The page reaches across users, so a key that is bound to one cannot open it. */
  isTenantWide?: true;
  /** `detail` is the part of the address after the page's path. */
  Content: (props: { detail: string | undefined }) => VNode;
}

const OVERVIEW: Page = {
  path: 'overview',
  title: 'Overview',
  scopes: ['erase', 'audit:read'],
  isTenantWide: true,
  Content: OverviewPage,
};

const PAGES: Page[] = [
  OVERVIEW,
  { path: 'people', title: 'People', scopes: ['erase', 'memory:read', 'pii:export'], Content: PeoplePage },
  { path: 'requests', title: 'Requests', scopes: ['erase'], Content: RequestsPage },
  { path: 'holds', title: 'Holds and blocks', scopes: ['erase'], isTenantWide: true, Content: HoldsPage },
  {
    path: 'deletion',
    title: 'Bulk deletion',
    scopes: ['erase'],
    isTenantWide: true,
    Content: BulkDeletionPage,
  },
  { path: 'unlearn', title: 'Wrongly masked', scopes: ['memory:write', 'admin'], Content: UnlearnPage },
  { path: 'review', title: 'Review', scopes: ['memory:read'], Content: ReviewPage },
  { path: 'recall', title: 'Try a recall', scopes: ['memory:read'], Content: RecallPage },
  { path: 'traces', title: 'Traces', scopes: ['audit:read'], Content: TracesPage },
  { path: 'audit', title: 'Audit', scopes: ['audit:read'], Content: AuditPage },
  { path: 'health', title: 'Health', Content: HealthPage },
];

/** Other addresses of a page, which bookmarks and case files may have. */
const ALIASES = new Map([
  ['person', 'people'],
  ['erasures', 'requests'],
]);

export function Shell({ path, detail }: { path: string; detail: string | undefined }): VNode {
  const { me, may, signOut } = useSession();
  function lackOf({ scopes, isTenantWide }: Page): string | undefined {
    if (scopes && !scopes.some(may)) return `needs the scope ${scopes.join(' or ')}`;
    return isTenantWide && me.userBound ? 'needs a key for all users' : undefined;
  }
  const page =
    PAGES.find((other) => other.path === (ALIASES.get(path) ?? path)) ??
    PAGES.find((other) => !lackOf(other)) ??
    OVERVIEW;

  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${page.title} · memveil`;
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [page, detail]);

  return (
    <div class="shell">
      <header>
        <span class="brand">memveil</span>
        <nav aria-label="Pages">
          {PAGES.map((link) => (
            <a key={link.path} href={`#/${link.path}`} aria-current={link === page ? 'page' : undefined}>
              {link.title} {lackOf(link) && <small>{lackOf(link)}</small>}
            </a>
          ))}
          <a href="docs" target="_blank" rel="noreferrer">
            API reference
          </a>
        </nav>
        <div class="who">
          <span class="quiet">
            {me.agent} in {me.tenant}
          </span>
          <button onClick={() => signOut()}>Sign out</button>
        </div>
      </header>
      <main>
        <h1 ref={heading} tabIndex={-1}>
          {page.title}
        </h1>
        {lackOf(page) ? (
          <Notice tone="warn">
            This page {lackOf(page)}. Your key has {me.scopes.join(', ') || 'no scope'}
            {me.userBound && ', for one user'}. An administrator can make you another.
          </Notice>
        ) : (
          <page.Content key={`${page.path}/${detail}`} detail={detail} />
        )}
      </main>
    </div>
  );
}
