# The first process in the lab's namespaces: starts the servers, then runs the command. Only scripts/lab runs this.
set -euo pipefail

if (($$ != 1)) || [[ -n $(ip -oneline link show up) ]]; then
  echo 'lab: not in a fresh namespace; run scripts/lab' >&2
  exit 2
fi

run=$ACK_LAB_RUN
bin=$ACK_LAB_TOOLS/env/bin

prepare_network() {
  ip link set lo up
  # S3 Control puts the account in the host name. The mount is visible in this namespace only.
  printf '127.0.0.1 %s\n' localhost "$HOSTNAME" 123456789012.localhost >"$run/hosts"
  mount --bind "$run/hosts" /etc/hosts
}

prepare_clients() {
  unset "${!AWS_@}" "${!TF_@}" "${!TG_@}" "${!TERRAGRUNT_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  mkdir "$run/bin"
  ln -s "$bin/terraform" "$bin/kubectl" "$ACK_LAB_TOOLS/cli/bin/aws" "$ACK_LAB_TOOLS/terragrunt/bin/terragrunt" "$run/bin"
  # The package's own launcher names a module that cfn-lint no longer has.
  printf '#!%s\nfrom cfnlint.runner import main\nmain()\n' "$bin/python" >"$run/bin/cfn-lint"
  chmod +x "$run/bin/cfn-lint"
  export PATH=$run/bin:$PATH

  export AWS_ENDPOINT_URL=http://127.0.0.1:5000 AWS_ENDPOINT_URL_S3_CONTROL=http://localhost:5000
  export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_EC2_METADATA_DISABLED=true
  export AWS_ACCESS_KEY_ID=lab AWS_SECRET_ACCESS_KEY=lab AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1 AWS_PAGER=
  export DISCOVER_PYTHON=$bin/python
  export KUBECONFIG=$run/kubeconfig KUBECACHEDIR=$run/kubecache
  export TF_CLI_CONFIG_FILE=$run/terraform.rc TF_IN_AUTOMATION=true CHECKPOINT_DISABLE=true
  export TG_TF_PATH=$bin/terraform TG_NON_INTERACTIVE=true
  cat >"$TF_CLI_CONFIG_FILE" <<HCL
provider_installation {
  filesystem_mirror {
    path = "$ACK_LAB_TOOLS/env/plugins"
  }
}
HCL
}

# In a session of its own, so that Ctrl-C in the lab's shell does not reach it.
serve() {
  setsid "$bin/$1" "${@:2}" </dev/null &>"$run/$1.log" &
  disown
}

wait_until() {
  local server=$1 deadline=$((SECONDS + 180))
  until ("${@:2}") &>/dev/null; do
    if ((SECONDS > deadline)); then
      tail -n 20 "$run/$server.log" >&2
      echo "lab: $server did not start" >&2
      exit 2
    fi
    sleep 0.3
  done
}

moto_listens() {
  : <>/dev/tcp/127.0.0.1/5000
}

start_kubernetes() {
  "$bin/openssl" genrsa -out "$run/accounts.key" 2048 2>/dev/null
  echo 'lab,lab,lab,system:masters' >"$run/users.csv"
  cat >"$KUBECONFIG" <<YAML
apiVersion: v1
kind: Config
current-context: lab
contexts: [{ name: lab, context: { cluster: lab, user: lab } }]
clusters: [{ name: lab, cluster: { server: "https://127.0.0.1:6443", insecure-skip-tls-verify: true } }]
users: [{ name: lab, user: { token: lab } }]
YAML
  serve etcd --data-dir="$run/etcd"
  serve kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1 --cert-dir="$run/certificates" \
    --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=127.2.0.0/24 \
    --token-auth-file="$run/users.csv" --service-account-issuer=https://localhost \
    --service-account-signing-key-file="$run/accounts.key" --service-account-key-file="$run/accounts.key"
  wait_until kube-apiserver kubectl get --raw=/readyz

  local folders
  IFS=: read -ra folders <<<"$ACK_LAB_CRDS"
  kubectl apply --server-side "${folders[@]/#/--filename=}" >/dev/null
  wait_until kube-apiserver crds_are_served
}

# One request for all of them: `kubectl wait` takes a tenth of a second for each.
crds_are_served() {
  local states
  states=$(kubectl get crds -o 'jsonpath={range .items[*]}[{.status.conditions[?(@.type=="Established")].status}]{end}')
  [[ $states =~ ^(\[True\])+$ ]]
}

prepare_network
prepare_clients
MOTO_IAM_LOAD_MANAGED_POLICIES=true serve moto_server --host 127.0.0.1 --port 5000
[[ -z $ACK_LAB_CRDS ]] || start_kubernetes
wait_until moto_server moto_listens
"$@"
