from aws_cdk import App, Environment, Stack
from aws_cdk import aws_ec2 as ec2
from aws_cdk import aws_eks_v2 as eks
from aws_cdk import aws_iam as iam
from cdk_private_eks import ExistingNetwork, ListenerTarget, PrivateCluster, VpcSnapshot

app = App()
stack = Stack(app, "platform", env=Environment(account="123456789012", region="eu-west-1"))

network = ExistingNetwork(
    stack,
    "Network",
    vpc_id="vpc-0a1b2c3d4e5f60718",
    private_subnet_ids=["subnet-0a000000000000002", "subnet-0b000000000000003"],
    public_subnet_ids=["subnet-0ed9e000000000001"],
    snapshot=VpcSnapshot.from_path("../vpc.json"),
)
cluster = PrivateCluster(
    stack,
    "Cluster",
    network=network,
    version=eks.KubernetesVersion.V1_36,
    admins=[iam.Role.from_role_name(stack, "Admin", "platform-admin")],
)
general = cluster.add_node_group("general", instance_types=[ec2.InstanceType("m6i.xlarge")], min_size=2, max_size=6)
general.connections.allow_from(ec2.Peer.ipv4("10.0.0.0/8"), ec2.Port.tcp(9000))

ingress = cluster.add_load_balancer("Ingress", private_ips=["10.40.0.10"], allow_from=["10.0.0.0/8"], all_zones=True)
ingress.add_listener("Https", port=443, target=ListenerTarget.node_port(general, 30443))

app.synth()
