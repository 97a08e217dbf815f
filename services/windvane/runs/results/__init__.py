"""From stored responses to marks, a result, a report and exports. Scoring decides the gate."""
