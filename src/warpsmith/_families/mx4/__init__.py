"""MX4 quantisation, in FBGEMM's wire format and in OCP's planar one."""
