import { agentOf } from '../support/layers.js';
import { startService } from '../support/service.js';

/** A service with four agents in the team "desk": two that write, one that reads and one that proposes. */
export async function startTeam() {
  const service = await startService();
  const [research, analysis] = [await agentOf(service, 'research'), await agentOf(service, 'analysis')];
  return {
    service,
    research,
    analysis,
    reader: await agentOf(service, 'reader', 'read'),
    intern: await agentOf(service, 'intern', 'propose'),
  };
}
