company:
  name: Example Regional Hospital
  contact: accounts@hospital.example
  how_to_pay: Pay at https://hospital.example/pay, quoting your account reference.
archive_after_days: 30
handoffs:
  approval_above: 5000
