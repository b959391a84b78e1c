# Applied by `dsh plugin add`. No stock row changes: local sessions keep dsh's own providers.
- insert:
    - id: farhand
      name: dsh-farhand
    # Refuses a remote session's turns whenever the row above is off or has failed.
    - id: farhand-guard
      name: dsh-farhand/guard
