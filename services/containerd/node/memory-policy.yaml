# SPDX-License-Identifier: BSD-2-Clause
# The scheduler counts a pod's requests, and Xen sets its limits aside. This keeps the two the same.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: chaos-memory
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }
  matchConditions:
    - name: chaos
      expression: object.spec.?runtimeClassName.orValue('') == 'chaos'
  validations:
    - expression: >-
        (object.spec.containers + object.spec.?initContainers.orValue([])).all(c,
          c.?resources.?limits.?memory.hasValue() &&
          c.resources.?requests.?memory == c.resources.?limits.?memory)
      message: each container of a chaos pod needs a memory limit, and no request below it
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: chaos-memory
spec:
  policyName: chaos-memory
  validationActions: [Deny]
