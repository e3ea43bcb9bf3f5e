import type { VNode } from 'preact';
import { Confirm } from '../../../parts/confirm.js';
import { nameOf } from '../../../parts/display.js';
import { CaseInputs, caseOf } from '../../../parts/forms.js';
import { succeeded, warned } from '../../../parts/outcomes.js';
import { byRef, useSession, type Who } from '../../../session.js';

export function Restriction({ who, isRestricted }: { who: Who; isRestricted: boolean }): VNode {
  const { api } = useSession();
  if (isRestricted)
    return (
      <Confirm
        label="Lift the restriction"
        question={`Lift the restriction on ${nameOf(who)}?`}
        act={() => api.people.liftRestriction(byRef(who)).then(() => succeeded('The restriction is lifted.'))}
      >
        <p>
          Agents can recall their memory and add to it again. What has expired meanwhile is destroyed, unless
          a legal hold keeps it.
        </p>
      </Confirm>
    );
  return (
    <Confirm
      label="Restrict"
      question={`Restrict the processing of ${nameOf(who)}?`}
      act={async ({ values }) => {
        const { warnings } = await api.people.restrict({ ...byRef(who), ...caseOf(values) });
        const said = 'Processing is restricted. The receipt is on the Requests page.';
        return (warnings ? warned : succeeded)(said, ...(warnings ?? []).map(({ message }) => message));
      }}
    >
      <p>
        Their memory is kept and can be exported. No agent can recall it or add to it until you lift the
        restriction (GDPR article 18).
      </p>
      <CaseInputs />
    </Confirm>
  );
}
