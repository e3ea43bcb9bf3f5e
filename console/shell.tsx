import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Scope } from '../src/domain/access.js';
import { AuditPage } from './pages/audit.js';
import { ErasuresPage } from './pages/erasures/page.js';
import { HealthPage } from './pages/health.js';
import { PersonPage } from './pages/person/page.js';
import { RecallPage } from './pages/recall.js';
import { ReviewPage } from './pages/review.js';
import { useSession } from './session.js';

export interface PageProps {
  /** The person last looked at. It passes from page to page here, and never through the address. */
  userId: string;
  setUserId: (userId: string) => void;
  /** The erasure that the address names. */
  detail: string | undefined;
}

/** A page is shown with any one of its scopes. */
const PAGES: { path: string; title: string; scopes?: Scope[]; Page: (props: PageProps) => VNode }[] = [
  { path: 'person', title: 'Person', scopes: ['memory:read', 'pii:reveal', 'erase'], Page: PersonPage },
  { path: 'erasures', title: 'Erasures', scopes: ['erase'], Page: ErasuresPage },
  { path: 'recall', title: 'Try a recall', scopes: ['memory:read'], Page: RecallPage },
  { path: 'review', title: 'Review', scopes: ['memory:read'], Page: ReviewPage },
  { path: 'audit', title: 'Audit', scopes: ['audit:read'], Page: AuditPage },
  { path: 'health', title: 'Health', Page: HealthPage },
];

export function Shell(): VNode {
  const { me, may, signOut } = useSession();
  const [userId, setUserId] = useState('');
  const hash = useHash();
  const [path, detail] = hash.replace(/^#\/?/, '').split('/');
  const pages = PAGES.filter(({ scopes }) => scopes?.some(may) ?? true);
  const page = pages.find((candidate) => candidate.path === path) ?? pages[0];

  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${page?.title} · memveil`;
    heading.current?.focus();
  }, [hash, page]);

  return (
    <>
      <header class="top">
        <span class="brand">memveil</span>
        <nav aria-label="Pages">
          {pages.map((link) => (
            <a key={link.path} href={`#/${link.path}`} aria-current={link === page ? 'page' : undefined}>
              {link.title}
            </a>
          ))}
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
          {page?.title}
        </h1>
        {page && <page.Page key={page.path} userId={userId} setUserId={setUserId} detail={detail} />}
      </main>
    </>
  );
}

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return hash;
}
