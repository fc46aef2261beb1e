<scene version="3.0.0">
<default name="side" value="8"/>
<integrator type="path"><integer name="max_depth" value="3"/></integrator>
<sensor type="perspective"><float name="fov" value="60"/><string name="fov_axis" value="y"/>
<transform name="to_world"><lookat origin="0, -4, 1" target="0, 0, 1" up="0, 0, 1"/></transform>
<film type="hdrfilm"><integer name="width" value="$side"/><integer name="height" value="$side"/></film></sensor>
<emitter type="envmap"><string name="filename" value="picture.hdr"/></emitter>
<emitter type="point"><point name="position" x="1" y="2" z="3"/><rgb name="intensity" value="4"/></emitter>
<texture type="bitmap" id="t"><string name="filename" value="picture.png"/><transform name="to_uv"><scale value="2"/></transform></texture>
<bsdf type="mask" id="m"><ref name="opacity" id="t"/><bsdf type="roughconductor"><rgb name="eta" value="1, 3, 1"/><float name="alpha" value="0.3"/></bsdf></bsdf>
<alias id="m" as="n"/>
<include filename="scene-group.xml"/>
<shape type="instance"><ref id="g"/><transform name="to_world"><rotate z="1" angle="90"/><translate x="7"/></transform></shape>
<shape type="ply"><string name="filename" value="model.ply"/><boolean name="flip_normals" value="true"/><ref id="n"/></shape>
<shape type="cylinder"><point name="p1" value="3 0 0"/><bsdf type="dielectric"><string name="int_ior" value="water"/></bsdf></shape>
<shape type="sphere"><float name="radius" value="0.5"/><transform name="to_world"><matrix value="1 0 0 0 1 0 0 0 1"/></transform></shape>
</scene>
